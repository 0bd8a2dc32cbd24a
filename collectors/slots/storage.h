/* Blocks of values, of any size. A block that is released lies idle until the gaps are gathered. */
#ifndef COLLECTORS_SLOTS_STORAGE_H
#define COLLECTORS_SLOTS_STORAGE_H

#include "../parts/arena.h"
#include "../parts/free_space.h"
#include "value.h"

typedef struct block {
  uint32_t owner; /* the index of its slot */
  uint32_t capacity;
  value values[];
} block;

typedef struct storage {
  arena arena; /* a tag is one bit, which is set where a block starts */
  free_space free;
} storage;

#define BITMAP_WORDS(storage_words) TAG_TABLE_WORDS(storage_words, 1)

static inline size_t block_bytes(size_t capacity) {
  return sizeof(block) + capacity * sizeof(value);
}

/* `self` must then stay where it is. */
void storage_create(storage *self, chunk words, word *bitmap, struct gh_host *host);

/* A block of nils, or NULL. `bytes` is what block_bytes gives for a capacity of at least one. */
block *storage_take(storage *self, size_t bytes);
void storage_release(storage *self, block *unwanted);

/* Straight after this, a request fails only if no gap between blocks is big enough. */
void storage_gather_gaps(storage *self);

#endif
