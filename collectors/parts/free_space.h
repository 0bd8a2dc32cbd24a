/* Where a collector that does not move objects finds room. Small objects are cut one after another
 * from a cache, and caches and large objects from the first entry of the free list that fits. Any
 * entry is big enough to be a cache, so a small object never costs a search. Lesser gaps are
 * scraps, which are used when the list runs out. The last resort is the wilderness, which lies
 * above every object.
 *
 * What is passed over or left over on the way lies idle until the next sweep. Straight after one, a
 * request fails only if no gap at all is big enough. */
#ifndef COLLECTORS_FREE_SPACE_H
#define COLLECTORS_FREE_SPACE_H

#include "arena.h"

enum { LARGE_WORDS = 192 / sizeof(word), CACHE_WORDS = 256 / sizeof(word) };

/* This is written at the start of the free words that it describes. */
typedef struct free_entry free_entry;
struct free_entry {
  free_entry *next;
  size_t words;
};

/* In order of address. */
typedef struct entry_list {
  free_entry *first;
  free_entry **end; /* the link that is NULL */
} entry_list;

typedef struct free_space {
  chunk cache;
  entry_list list;
  entry_list scraps;
  chunk wilderness;
  struct gh_host *host;
} free_space;

/* `self` must then stay where it is. */
void free_space_create(free_space *self, chunk all, struct gh_host *host);

/* NULL if there is no room. */
word *free_space_take(free_space *self, size_t words);

/* A sweep forgets the cache and the lists, and then adds each gap that it finds, from the lowest.
 * Room may be taken meanwhile. A gap that reaches the wilderness becomes part of it. */
void free_space_forget(free_space *self);
void free_space_add(free_space *self, chunk gap);

/* Does both for an arena in which every block is to stay. The space begins at `start`. */
typedef size_t block_measure(word *block);
void free_space_gather(free_space *self, const arena *heap, word *start, block_measure *words_of);

/* Adds the whole gap between two objects, wherever it is, in place of any free space within it. */
void free_space_give_back(free_space *self, chunk gap);

#endif
