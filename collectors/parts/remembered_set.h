/* A set of objects that takes a fixed amount of memory, and to which adding never fails. A bitmap
 * says which objects are members, so none is added twice. To save searching it, the members are
 * also listed in a gray_set, whose rule for overflow is this set's too: a member that finds the
 * list full only widens a range, and just that part of the bitmap is searched. */
#ifndef COLLECTORS_REMEMBERED_SET_H
#define COLLECTORS_REMEMBERED_SET_H

#include "arena.h"
#include "gray_set.h"

#define REMEMBERED_BITMAP_WORDS(space_words) TAG_TABLE_WORDS(space_words, 1)

typedef struct remembered_set {
  arena members; /* only a member has a tag */
  gray_set list; /* an item is how many words into the space a member's block starts */
} remembered_set;

/* For the objects in `space`. The bitmap and the list need no preparing. */
void remembered_set_create(remembered_set *self, chunk space, word *bitmap, uintptr_t *list,
                           size_t capacity, struct gh_host *host);

void remembered_set_add(remembered_set *self, object *holder);

/* Empties the set, and returns how many members it had. Each is given to `receive`, which must not
 * add any, or else may be NULL. */
size_t remembered_set_drain(remembered_set *self, void (*receive)(void *collector, object *member),
                            void *collector);

#endif
