/* Between collections every object is white. Marking shades what the roots point to gray, and then
 * scans gray objects until none is left: each shades what its fields point to, and turns black. The
 * sweep frees the objects that are still white, and makes the black ones white again. */
#include "marksweep.h"

#include "ghost.h"

#include <string.h>

#define FAULT(name) GH_FAULT(self->arena.host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->arena.host, name)

enum { NO_OBJECT, WHITE, GRAY, BLACK };

void marksweep_create(marksweep *self, marksweep_memory memory, const root_set *roots,
                      gh_host *host) {
  word *end = memory.heap + memory.heap_words;
  *self = (marksweep){
      .arena = {memory.heap, end, memory.colors, COLOR_BITS, host},
      .roots = roots,
      .free = {.cache = {end, end}, .wilderness = {memory.heap, end}, .host = host},
      .gray = {.stack = memory.mark_stack, .capacity = memory.mark_stack_capacity},
  };
  memset(memory.colors, 0, MARKSWEEP_COLOR_WORDS(memory.heap_words) * sizeof(word));
}

static bool has_overflowed(const gray_set *gray) {
  return gray->overflow_start != gray->overflow_end;
}

/* The range starts afresh once it is used up, so a chain is never searched from end to end. */
static void note_overflow(marksweep *self, word *block) {
  gray_set *gray = &self->gray;
  bool is_first = !has_overflowed(gray);
  if (is_first || (block < gray->overflow_start && !FAULT(OVERFLOW_ONLY_GROWS_UP)))
    gray->overflow_start = block;
  if (is_first || block >= gray->overflow_end)
    gray->overflow_end = block + 1;
}

static void shade(marksweep *self, object *target) {
  gray_set *gray = &self->gray;
  if (arena_tag(&self->arena, block_of(target)) != WHITE)
    return;
  arena_set_tag(&self->arena, block_of(target), GRAY);
  GH_REACH(self->arena.host, target);
  if (gray->depth < gray->capacity + FAULT(MARK_STACK_OVERRUN))
    gray->stack[gray->depth++] = target;
  else if (!FAULT(OVERFLOW_FORGOTTEN))
    note_overflow(self, block_of(target));
}

static void shade_field(void *collector, void **field) {
  marksweep *self = collector;
  if (arena_holds(&self->arena, *field))
    shade(self, *field);
}

static void shade_root(void *collector, void **root) {
  marksweep *self = collector;
  if (!arena_holds(&self->arena, *root))
    return;
  object *target = arena_object_around(&self->arena, *root);
  if (!FAULT(INTERIOR_ROOTS_IGNORED) || target == *root)
    shade(self, target);
}

/* NULL if none is left. The range of overflow ends with a gray object, so a search of it succeeds.
 */
static object *take_gray(marksweep *self) {
  gray_set *gray = &self->gray;
  if (gray->depth > 0)
    return gray->stack[--gray->depth];
  if (!has_overflowed(gray) || FAULT(OVERFLOW_NOT_RESCANNED))
    return NULL;
  word *block;
  do {
    block = arena_next_block(&self->arena, gray->overflow_start, gray->overflow_end);
    gray->overflow_start = block + 1;
  } while (arena_tag(&self->arena, block) != GRAY);
  return object_in(block);
}

static void mark(marksweep *self) {
  visit_roots(&(visitor){shade_root, self, self->arena.host}, self->roots);
  CHECKPOINT(ROOTED);
  for (object *next; (next = take_gray(self));) {
    visit_fields(&(visitor){shade_field, self, self->arena.host}, next);
    arena_set_tag(&self->arena, block_of(next), BLACK);
    CHECKPOINT(SCANNED);
  }
  CHECKPOINT(MARKED);
}

static void keep(marksweep *self, word *block) {
  free_space_add(&self->free, (chunk){self->swept, block});
  if (!FAULT(SWEEP_KEEPS_BLACK))
    arena_set_tag(&self->arena, block, WHITE);
  self->swept = block + object_words(object_in(block)) - FAULT(GAP_STARTS_EARLY);
  CHECKPOINT(KEPT);
}

static void sweep(marksweep *self) {
  word *limit = self->free.wilderness.start;
  word *block = self->swept = self->arena.start;
  free_space_forget(&self->free);
  for (; (block = arena_next_block(&self->arena, block, limit)) < limit; block++) {
    if (arena_tag(&self->arena, block) == BLACK)
      keep(self, block);
    else if (!FAULT(SWEEP_KEEPS_DEAD_COLOR))
      arena_set_tag(&self->arena, block, NO_OBJECT);
  }
  if (!FAULT(WILDERNESS_NEVER_REGROWS))
    self->free.wilderness.start = self->swept;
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
