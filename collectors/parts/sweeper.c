#include "sweeper.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->arena->host, name)

static size_t words_of(word *block) {
  return object_words(object_in(block));
}

static word *end_of(word *block) {
  return block + words_of(block);
}

void sweeper_begin(sweeper *self) {
  self->swept = self->next = self->start;
  self->limit = self->free->wilderness.start;
  free_space_forget(self->free);
}

/* NULL, once the last gap has been added. */
static word *next_block(sweeper *self) {
  word *block = arena_next_block(self->arena, self->next, self->limit);
  if (block < self->limit) {
    self->next = block + 1;
    return block;
  }
  if (FAULT("last-gap-takes-in-newborns"))
    self->limit = self->free->wilderness.start;
  self->next = self->limit;
  free_space_add(self->free, (chunk){self->swept, self->limit});
  return NULL;
}

static void keep(sweeper *self, word *block) {
  free_space_add(self->free, (chunk){self->swept, block});
  self->swept = end_of(block) - FAULT("gap-starts-early");
}

sweep_outcome sweeper_step(sweeper *self) {
  word *block = next_block(self);
  if (!block)
    return SWEEP_ENDED;
  if (arena_tag(self->arena, block) != BLACK) {
    if (!FAULT("sweep-keeps-dead-color"))
      arena_set_tag(self->arena, block, NO_OBJECT);
    return SWEEP_FREED;
  }
  keep(self, block);
  if (!FAULT("sweep-keeps-black"))
    arena_set_tag(self->arena, block, WHITE);
  return SWEEP_KEPT;
}

void sweeper_gather_gaps(sweeper *self) {
  free_space_gather(self->free, self->arena, self->start, words_of);
}

void sweeper_free_object(sweeper *self, object *dead) {
  word *block = block_of(dead);
  word *limit = self->free->wilderness.start;
  arena_set_tag(self->arena, block, NO_OBJECT);
  word *below = arena_previous_block(self->arena, block, self->start);
  bool is_lowest = (uintptr_t)below < (uintptr_t)self->start;
  word *above = arena_next_block(self->arena, block, limit);
  free_space_give_back(
      self->free, (chunk){is_lowest ? self->start : end_of(below), above < limit ? above : limit});
}
