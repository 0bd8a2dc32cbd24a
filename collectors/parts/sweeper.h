/* Turns the dead objects of an arena into free space, one object at a time. The program may
 * allocate between the steps of a sweep. A new object then lies where the sweep has been, or where
 * it will not go, and so must be white. */
#ifndef COLLECTORS_SWEEPER_H
#define COLLECTORS_SWEEPER_H

#include "colors.h"
#include "free_space.h"

/* Set the first three, and leave the rest zero. */
typedef struct sweeper {
  arena *arena;
  free_space *free;
  word *start; /* of the words that `free` hands out */
  word *swept; /* the end of the last object that was kept */
  word *next;  /* the blocks from here up to `limit` are still to be swept */
  word *limit;
} sweeper;

typedef enum sweep_outcome { SWEEP_KEPT, SWEEP_FREED, SWEEP_ENDED } sweep_outcome;

void sweeper_begin(sweeper *self);

/* Makes the next object white if it is black, and otherwise frees it. With none left, it ends the
 * sweep. */
sweep_outcome sweeper_step(sweeper *self);

/* The object that the last step kept or freed. It can be read until the next step. */
static inline object *sweeper_last(const sweeper *self) {
  return object_in(self->next - 1);
}

/* These two are for use outside a sweep, and take any tag but zero for an object.
 *
 * The first frees one object, and joins its words to the gaps on both sides. It walks the lists as
 * far as that address. The second frees nothing, and wins back all the words that lie idle. */
void sweeper_free_object(sweeper *self, object *dead);
void sweeper_gather_gaps(sweeper *self);

#endif
