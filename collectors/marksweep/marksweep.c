/* Between collections every object is white. Marking shades what the roots point to gray, and then
 * scans gray objects until none is left: each shades what its fields point to, and turns black. The
 * sweep frees the objects that are still white, and makes the black ones white again. */
#include "marksweep.h"

#include "ghost.h"

#define FAULT(name) GH_FAULT(self->arena.host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->arena.host, name)

static void scan(void *collector, object *gray) {
  marksweep *self = collector;
  marker_blacken(&self->marker, gray);
  CHECKPOINT(BLACKENED);
}

void marksweep_create(marksweep *self, marked_memory memory, const root_set *roots, gh_host *host) {
  *self = (marksweep){.arena = colored_arena(memory, host),
                      .roots = roots,
                      .marker = {&self->arena, empty_gray_set(memory, host), scan, self},
                      .sweeper = {&self->arena, &self->free, memory.heap}};
  free_space_create(&self->free, (chunk){self->arena.start, self->arena.end}, host);
}

static void mark(marksweep *self) {
  marker_shade_roots(&self->marker, self->roots);
  CHECKPOINT(SHADED);
  marker_drain(&self->marker, SIZE_MAX);
  CHECKPOINT(MARKED);
}

static void sweep(marksweep *self) {
  sweeper_begin(&self->sweeper);
  sweep_outcome last;
  do {
    last = sweeper_step(&self->sweeper);
    if (GH_GHOST_ENABLED && last == SWEEP_KEPT)
      CHECKPOINT(KEPT);
  } while (last != SWEEP_ENDED);
  CHECKPOINT(SWEPT);
}

void marksweep_collect(marksweep *self) {
  GH_BEGIN_TRACING(self->arena.host, self->arena.start, self->arena.end);
  mark(self);
  GH_END_TRACING(self->arena.host);
  sweep(self);
}

object *marksweep_allocate(marksweep *self, const descriptor *type, const uint32_t *extents) {
  size_t words = words_needed(type, extents);
  word *block = free_space_take(&self->free, words);
  if (!block && !FAULT(FAILS_WITHOUT_COLLECTING)) {
    marksweep_collect(self);
    block = free_space_take(&self->free, words);
  }
  if (!block)
    return NULL;
  arena_set_tag(&self->arena, block, WHITE);
  return object_create(block, type, extents, self->arena.host);
}
