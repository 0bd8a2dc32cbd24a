/* Where young objects live: two spaces at the end of an arena, of which one is in use. Objects are
 * put one after another, and a side table has the age of each. */
#ifndef COLLECTORS_GENERATIONAL_NURSERY_H
#define COLLECTORS_GENERATIONAL_NURSERY_H

#include "../parts/colors.h"
#include "../parts/evacuator.h"

typedef struct nursery {
  arena *arena;
  size_t space_words;
  uint8_t *ages;    /* for each word of both spaces; only that of a block's first word counts */
  word *space;      /* the one in use, which is to-space during a minor collection */
  copy_queue queue; /* its `free` is also where the program allocates */
  chunk condemned;  /* the objects of from-space; empty except during a minor collection */
} nursery;

void nursery_create(nursery *self, arena *heap, size_t space_words, uint8_t *ages);

/* These two take whatever a root or a field can hold. */
bool nursery_holds(const nursery *self, const void *pointer);
bool nursery_has_condemned(const nursery *self, const void *pointer);

bool nursery_is_empty(const nursery *self);
bool nursery_has_room(const nursery *self, size_t words);

/* A white block. There must be room for it. */
word *nursery_take(nursery *self, size_t words, unsigned age);

/* How many minor collections the object has survived. */
unsigned nursery_age_of(const nursery *self, object *young);

/* The first condemns every object, and starts on the other space. The second frees
 * the condemned. */
void nursery_flip(nursery *self);
void nursery_release(nursery *self);

#endif
