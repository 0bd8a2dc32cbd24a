#include "storage.h"

#include <string.h>

void storage_create(storage *self, chunk words, word *bitmap, struct gh_host *host) {
  self->arena = (arena){words.start, words.end, bitmap, .tag_bits = 1, .host = host};
  memset(bitmap, 0, BITMAP_WORDS((size_t)(words.end - words.start)) * sizeof(word));
  free_space_create(&self->free, words, host);
}

block *storage_take(storage *self, size_t bytes) {
  word *start = free_space_take(&self->free, bytes / sizeof(word));
  if (!start)
    return NULL;
  arena_set_tag(&self->arena, start, 1);
  block *fresh = memset(start, 0, bytes);
  fresh->capacity = (uint32_t)((bytes - sizeof(block)) / sizeof(value));
  return fresh;
}

void storage_release(storage *self, block *unwanted) {
  arena_set_tag(&self->arena, (word *)unwanted, 0);
}

static size_t words_of(word *start) {
  block *own = (block *)start;
  return block_bytes(own->capacity) / sizeof(word);
}

void storage_gather_gaps(storage *self) {
  free_space_gather(&self->free, &self->arena, self->arena.start, words_of);
}
