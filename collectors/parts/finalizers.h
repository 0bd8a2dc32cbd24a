/* A finalizer is registered until marking finds its object dead, then due, and then running. It
 * keeps its object in being until it has run, but only as it runs is that a root. A collection
 * needs no memory for this. Of those that are due, the last registered runs first, and finding it
 * takes time in proportion to how many are registered. */
#ifndef COLLECTORS_FINALIZERS_H
#define COLLECTORS_FINALIZERS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct finalization {
  void *target;
  bool is_due;
} finalization;

/* What finalizers need of the program. The registry needs no preparing. */
typedef struct finalizer_setup {
  finalization *registry;
  size_t capacity;
  void (*finalize)(void *program, void *target); /* may use the heap freely */
  void *program;
} finalizer_setup;

/* Set `given` and `host`, and leave the rest zero. */
typedef struct finalizers {
  finalizer_setup given;
  struct gh_host *host;
  size_t count;  /* in the registry, the oldest first */
  void *running; /* the target of the one that is, or NULL */
} finalizers;

typedef struct finalizer_policy {
  bool (*is_white)(void *collector, void *target);
  void (*shade)(void *collector, void *target);
} finalizer_policy;

/* False if the registry is full. */
bool finalizers_register(finalizers *self, void *target);

/* Makes the finalizers of white objects due, and shades the objects of all that are due. */
void finalizers_resurrect(finalizers *self, const finalizer_policy *policy, void *collector);

/* For a shutdown. False if there is no finalizer left. */
bool finalizers_make_all_due(finalizers *self);

/* Takes the next that is due out of the registry, as `running`. False if there is none, or if one
 * is running already. Otherwise it must then be run. */
bool finalizers_take(finalizers *self);
void finalizers_run(finalizers *self);

#endif
