/* Objects are allocated one after another in one of two spaces. A collection copies what the roots
 * point to into the other space, and then treats the copies as a queue: scanning one forwards its
 * fields, which may add more to the end. */
#include "cheney.h"

#include "ghost.h"

#include <string.h>

#define FAULT(name) GH_FAULT(self->arena.host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->arena.host, name)

void cheney_create(cheney *self, cheney_memory memory, const root_set *roots, gh_host *host) {
  word *end = memory.heap + 2 * memory.space_words;
  *self = (cheney){.arena = {memory.heap, end, memory.bitmap, .tag_bits = 1, .host = host},
                   .roots = roots,
                   .space_words = memory.space_words};
  self->space = self->queue.scan = self->queue.free = memory.heap;
  memset(memory.bitmap, 0, CHENEY_BITMAP_WORDS(memory.space_words) * sizeof(word));
}

static word *claim(cheney *self, size_t words) {
  word *block = self->queue.free;
  self->queue.free += words;
  arena_set_tag(&self->arena, block, 1);
  return block;
}

static bool is_condemned(void *collector, const void *pointer) {
  return arena_holds(&((const cheney *)collector)->arena, pointer);
}

static word *claim_for_copy(void *collector, object *original, size_t words) {
  (void)original;
  cheney *self = collector;
  word *block = claim(self, words);
  if (FAULT(COPY_HAS_NO_START_BIT))
    arena_set_tag(&self->arena, block, 0);
  return block;
}

static word *idle_space(const cheney *self) {
  return self->arena.start + (self->space == self->arena.start ? self->space_words : 0);
}

void cheney_collect(cheney *self) {
  word *from_space = self->space;
  word *from_end = self->queue.free;
  chunk heap = {self->arena.start, self->arena.end};
  evacuator mover = {&self->arena, heap, is_condemned, claim_for_copy, self, COPIED};
  GH_BEGIN_TRACING(self->arena.host, from_space, from_end);
  self->space = self->queue.scan = self->queue.free = idle_space(self);
  if (FAULT(FIRST_OBJECT_IS_A_ROOT) && from_space < from_end)
    evacuate_field(&mover, &(void *){object_in(from_space)});
  evacuate_roots(&mover, self->roots);
  CHECKPOINT(ROOTED);
  while (evacuate_next(&mover, &self->queue))
    CHECKPOINT(SCANNED);
  CHECKPOINT(FINISHED);
  GH_END_TRACING(self->arena.host);
  arena_clear_tags(&self->arena, from_space + FAULT(STALE_START_BITS), from_end);
}

static bool has_room(const cheney *self, size_t words) {
  size_t room = self->space_words - (size_t)(self->queue.free - self->space);
  return words + FAULT(EXACT_FIT_REFUSED) <= room + FAULT(LIMIT_IGNORES_HASH);
}

object *cheney_allocate(cheney *self, const descriptor *type, const uint32_t *extents) {
  size_t words = words_needed(type, extents);
  if (!has_room(self, words))
    cheney_collect(self);
  if (!has_room(self, words))
    return NULL;
  return object_create(claim(self, words), type, extents, self->arena.host);
}
