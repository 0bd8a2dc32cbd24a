/* Where marksweep finds room. Small objects are cut one after another from a cache, and caches and
 * large objects from the first entry of the free list that fits. Any entry is big enough to be a
 * cache, so a small object never costs a search. Lesser gaps are scraps, which are used when the
 * list runs out. The last resort is the wilderness, which lies above every object.
 *
 * What is passed over or left over on the way lies idle until the next sweep. Straight after one, a
 * request fails only if no gap at all is big enough. */
#ifndef COLLECTORS_FREE_SPACE_H
#define COLLECTORS_FREE_SPACE_H

#include "../parts/object.h"

enum { LARGE_WORDS = 192 / sizeof(word), CACHE_WORDS = 256 / sizeof(word) };

typedef struct chunk {
  word *start;
  word *end;
} chunk;

/* This is written at the start of the free words that it describes. */
typedef struct free_entry free_entry;
struct free_entry {
  free_entry *next;
  size_t words;
};

/* In order of address. */
typedef struct entry_list {
  free_entry *first;
  free_entry **end; /* only while the list is being built */
} entry_list;

typedef struct free_space {
  chunk cache;
  entry_list list;
  entry_list scraps;
  chunk wilderness;
  struct gh_host *host;
} free_space;

/* NULL if there is no room. */
word *free_space_take(free_space *self, size_t words);

/* A sweep forgets the cache and the lists, and then adds each gap that it finds, from the lowest.
 */
void free_space_forget(free_space *self);
void free_space_add(free_space *self, chunk gap);

#endif
