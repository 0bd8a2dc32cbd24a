#include "marker.h"

#include "faults.h"

#include <string.h>

arena colored_arena(marked_memory memory, gh_host *host) {
  memset(memory.colors, 0, COLOR_TABLE_WORDS(memory.heap_words) * sizeof(word));
  return (arena){memory.heap, memory.heap + memory.heap_words, memory.colors, COLOR_BITS, host};
}

gray_set empty_gray_set(marked_memory memory, gh_host *host) {
  return (gray_set){memory.mark_stack, .capacity = memory.mark_stack_capacity, .host = host};
}

bool marker_is_white(const marker *self, void *reference) {
  return arena_holds(self->arena, reference) && color_of(self->arena, reference) == WHITE;
}

static void shade(marker *self, object *target) {
  if (color_of(self->arena, target) != WHITE)
    return;
  set_color(self->arena, target, GRAY);
  GH_REACH(self->arena->host, target);
  gray_set_add(&self->gray, (uintptr_t)target);
}

void marker_shade(marker *self, void *reference) {
  if (arena_holds(self->arena, reference))
    shade(self, reference);
}

static void shade_field(void *context, void **field) {
  marker_shade(context, *field);
}

static void shade_root(void *context, void **root) {
  marker *self = context;
  if (!arena_holds(self->arena, *root))
    return;
  object *target = arena_object_around(self->arena, *root);
  if (!PART_FAULT(self->arena->host, "interior-roots-ignored") || target == *root)
    shade(self, target);
}

void marker_shade_roots(marker *self, const root_set *roots) {
  visit_roots(&(visitor){shade_root, self, self->arena->host}, roots);
}

void marker_blacken(marker *self, object *gray) {
  visit_fields(&(visitor){shade_field, self, self->arena->host}, gray);
  if (PART_FAULT(self->arena->host, "marks-through-data") && gray->type->pointers.bits == 0x5)
    marker_shade(self, ((void **)object_records(gray))[1]);
  set_color(self->arena, gray, BLACK);
}

static void scan(void *context, uintptr_t item) {
  const marker *self = context;
  self->scan(self->collector, (object *)item);
}

/* `from` is an object's address or a byte more, and a block starts a word below its object. */
static uintptr_t next_item(void *context, uintptr_t from) {
  const arena *heap = ((const marker *)context)->arena;
  const word *block = (const word *)((from - 1) / sizeof(word) * sizeof(word));
  return (uintptr_t)object_in(arena_next_block(heap, block, heap->end));
}

static bool is_gray(void *context, uintptr_t item) {
  return color_of(((const marker *)context)->arena, (object *)item) == GRAY;
}

size_t marker_drain(marker *self, size_t budget) {
  static const gray_policy policy = {scan, next_item, is_gray};
  return gray_set_drain(&self->gray, &policy, self, budget);
}
