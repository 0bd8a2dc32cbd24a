/* A generational collector, over the object model of parts/object.h. Most objects die young, so new
 * ones go in a nursery, which a minor collection empties by copying its few survivors. One that has
 * survived often enough is promoted to the old space, which only a major collection marks and
 * sweeps.
 *
 *     heap    old space | nursery space | nursery space
 *
 * A minor collection does not look through the old space, so it depends on one invariant: every old
 * object that points to a young one is in the remembered set. Such an edge comes about in two ways.
 * The program stores it, and a write barrier sees that; or a holder is promoted before its target.
 *
 * It stops the world, and needs no memory but what it is given. Any allocation may move every young
 * object, so the program must keep its references in roots. */
#ifndef COLLECTORS_GENERATIONAL_H
#define COLLECTORS_GENERATIONAL_H

#include "../parts/marker.h"
#include "../parts/remembered_set.h"
#include "../parts/sweeper.h"
#include "nursery.h"

/* All of this is the caller's, needs no preparing, and must last as long as the collector. */
typedef struct generational_memory {
  marked_memory whole;
  size_t nursery_words;       /* of each space; the rest of the heap is the old space */
  uint8_t *ages;              /* one for each word of both spaces */
  word *remembered_bitmap;    /* REMEMBERED_BITMAP_WORDS of the old space */
  uintptr_t *remembered_list; /* of any size: a small one costs only time */
  size_t remembered_capacity;
} generational_memory;

typedef struct generational_policy {
  size_t promotion_age; /* the minor collection, from 1 to 255, that promotes its survivor */
  size_t large_words;   /* an object whose block has this many words or more is born old */
} generational_policy;

/* How many objects a minor collection dealt with. */
typedef struct minor_tally {
  size_t holders; /* were in the remembered set when it began */
  size_t promoted;
} minor_tally;

typedef struct generational {
  arena arena; /* the whole heap; a tag is a colour, and is white between collections */
  const root_set *roots;
  generational_policy policy;
  nursery young;
  free_space old;
  remembered_set remembered;
  evacuator evacuator;
  marker marker;
  sweeper sweeper;
  minor_tally latest;
  bool major_is_due; /* a promotion has failed since the last one */
} generational;

/* `self` must then stay where it is. With GH_NO_GHOST, `host` is never used and can be NULL. */
void generational_create(generational *self, generational_memory memory, generational_policy policy,
                         const root_set *roots, struct gh_host *host);

/* A zeroed object, with one of `extents` for each dimension. NULL if even a major collection leaves
 * no room for it; the heap is then as usable as before. Until the next allocation or collection,
 * the program may fill in its fields by plain stores. */
object *generational_allocate(generational *self, const descriptor *type, const uint32_t *extents);

/* Any other pointer gets into an object by one of these. The second is as memmove, of
 * whole words. */
void generational_store(generational *self, object *holder, void **field, void *value);
void generational_copy(generational *self, object *holder, void *target, const void *source,
                       size_t words);

/* The first is what a full nursery brings about: a minor collection, unless a major one is due. */
void generational_collect(generational *self);
void generational_collect_minor(generational *self);
void generational_collect_major(generational *self);

#endif
