/* Cheney's copying collector, over the object model of parts/object.h. It stops the world, and
 * needs no memory but what it is given. Any allocation may move every object, so the program must
 * keep its references in roots. */
#ifndef COLLECTORS_CHENEY_H
#define COLLECTORS_CHENEY_H

#include "../parts/evacuator.h"

/* The bitmap has one bit for each word of both spaces. */
#define CHENEY_BITMAP_WORDS(space_words) TAG_TABLE_WORDS(2 * (space_words), 1)

/* All of this is the caller's, needs no preparing, and must last as long as the collector. */
typedef struct cheney_memory {
  word *heap; /* two spaces */
  size_t space_words;
  word *bitmap;
} cheney_memory;

typedef struct cheney {
  arena arena; /* a tag says that an object starts here */
  const root_set *roots;
  size_t space_words;
  word *space;      /* the one in use, which is to-space during a collection */
  copy_queue queue; /* its `free` is also where the program allocates */
} cheney;

/* With GH_NO_GHOST, `host` is never used and can be NULL. */
void cheney_create(cheney *self, cheney_memory memory, const root_set *roots, struct gh_host *host);

/* A zeroed object, with one of `extents` for each dimension. NULL if even a collection leaves no
 * room for it; the heap is then as usable as before. */
object *cheney_allocate(cheney *self, const descriptor *type, const uint32_t *extents);

void cheney_collect(cheney *self);

#endif
