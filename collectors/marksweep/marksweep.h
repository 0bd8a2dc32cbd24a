/* A mark-sweep collector, over the object model of parts/object.h. It stops the world, never moves
 * an object, and needs no memory but what it is given. Any allocation may collect, so the program
 * must keep its references in roots. */
#ifndef COLLECTORS_MARKSWEEP_H
#define COLLECTORS_MARKSWEEP_H

#include "../parts/marker.h"
#include "../parts/sweeper.h"

typedef struct marksweep {
  arena arena; /* a tag is a colour */
  const root_set *roots;
  free_space free;
  marker marker;
  sweeper sweeper;
} marksweep;

/* The memory is the caller's, and must last as long as the collector. `self` must stay where it is.
 * With GH_NO_GHOST, `host` is never used and can be NULL. */
void marksweep_create(marksweep *self, marked_memory memory, const root_set *roots,
                      struct gh_host *host);

/* A zeroed object, with one of `extents` for each dimension. NULL if even a collection leaves no
 * room for it; the heap is then as usable as before. */
object *marksweep_allocate(marksweep *self, const descriptor *type, const uint32_t *extents);

void marksweep_collect(marksweep *self);

#endif
