/* A finalizer is attached until marking finds its object dead, then due, and then running. It keeps
 * its object in being until it has run, but only as it runs is that a root. It has one record
 * throughout, so that a collection needs no memory. Of those that are due, the last
 * attached runs first. */
#ifndef COLLECTORS_FINALIZERS_H
#define COLLECTORS_FINALIZERS_H

#include "marker.h"

/* What finalizers need of the program. */
typedef struct finalizer_hooks {
  void *(*reallocate)(void *program, void *block, size_t bytes); /* zero bytes frees */
  void (*finalize)(void *program, object *target);               /* may use the heap freely */
  void *program;
} finalizer_hooks;

typedef struct finalizer finalizer;
struct finalizer {
  finalizer *next;
  object *target;
  uint64_t number; /* in the order of attaching */
};

/* Set `hooks` and `host`, and leave the rest zero. */
typedef struct finalizers {
  finalizer_hooks hooks;
  struct gh_host *host;
  finalizer *attached; /* the latest first */
  finalizer *due;      /* likewise */
  finalizer *running;
  uint64_t count; /* of all that were ever attached */
} finalizers;

/* False if there is no memory for it. */
bool finalizers_attach(finalizers *self, object *target);

void finalizers_shade_running(const finalizers *self, marker *marking);

/* Makes the finalizers of white objects due, and shades the objects of all that are due. */
void finalizers_resurrect(finalizers *self, marker *marking);

/* For a shutdown. False if there is no finalizer left. */
bool finalizers_make_all_due(finalizers *self);

/* The object whose finalizer can run now. NULL if none is due, or one is running. */
object *finalizers_next(const finalizers *self);
void finalizers_run_next(finalizers *self);

#endif
