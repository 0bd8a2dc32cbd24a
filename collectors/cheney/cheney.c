/* Objects are allocated one after another in one of two spaces. A collection copies what the roots
 * point to into the other space, and then treats the copies as a queue: scanning one forwards its
 * fields, which may add more to the end. An original's header is overwritten with the address of
 * its copy. That cannot be mistaken for a descriptor, since those lie outside the heap. */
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
  self->space = self->scan = self->free = memory.heap;
  memset(memory.bitmap, 0, CHENEY_BITMAP_WORDS(memory.space_words) * sizeof(word));
}

static word *claim(cheney *self, size_t words) {
  word *block = self->free;
  self->free += words;
  arena_set_tag(&self->arena, block, 1);
  return block;
}

static object *make_copy(cheney *self, object *original) {
  size_t words = object_words(original);
  word *block = claim(self, words);
  size_t copied = words - (FAULT(LAST_WORD_NOT_COPIED) && object_length(original) > 2);
  memcpy(block, block_of(original), copied * sizeof(word));
  if (FAULT(HASH_NOT_COPIED))
    *block = 0;
  if (FAULT(COPY_HAS_NO_START_BIT))
    arena_set_tag(&self->arena, block, 0);
  return object_in(block);
}

/* The object's address in to-space, to which it is copied if need be. */
static object *forward(cheney *self, object *original) {
  if (arena_holds(&self->arena, original->forwardee))
    return original->forwardee;
  object *copy = make_copy(self, original);
  if (!FAULT(NO_FORWARDING_POINTER))
    original->forwardee = copy;
  GH_MOVE(self->arena.host, original, copy);
  CHECKPOINT(COPIED);
  return copy;
}

static void forward_field(void *collector, void **field) {
  cheney *self = collector;
  if (arena_holds(&self->arena, *field))
    *field = forward(self, *field);
}

static void forward_root(void *collector, void **root) {
  cheney *self = collector;
  if (!arena_holds(&self->arena, *root))
    return;
  object *original = arena_object_around(&self->arena, *root);
  ptrdiff_t offset = FAULT(INTERIOR_OFFSET_LOST) ? 0 : (char *)*root - (char *)original;
  *root = (char *)forward(self, original) + offset;
}

static void scan_next(cheney *self) {
  object *copy = object_in(self->scan);
  visit_fields(&(visitor){forward_field, self, self->arena.host}, copy);
  if (FAULT(FORWARDS_PRIMITIVES) && copy->type->pointers.bits == 0x5)
    forward_field(self, (void **)object_records(copy) + 1);
  self->scan += object_words(copy);
  CHECKPOINT(SCANNED);
}

static word *idle_space(const cheney *self) {
  return self->arena.start + (self->space == self->arena.start ? self->space_words : 0);
}

void cheney_collect(cheney *self) {
  word *from_space = self->space;
  word *from_end = self->free;
  GH_BEGIN_TRACING(self->arena.host, from_space, from_end);
  self->space = self->scan = self->free = idle_space(self);
  visit_roots(&(visitor){forward_root, self, self->arena.host}, self->roots);
  CHECKPOINT(ROOTED);
  while (self->scan + (FAULT(SCAN_STOPS_EARLY) ? 4 : 0) < self->free)
    scan_next(self);
  CHECKPOINT(FINISHED);
  GH_END_TRACING(self->arena.host);
  arena_clear_tags(&self->arena, from_space + FAULT(STALE_START_BITS), from_end);
}

static bool has_room(const cheney *self, size_t words) {
  size_t room = self->space_words - (size_t)(self->free - self->space);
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
