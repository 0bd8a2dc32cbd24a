/* Mark and sweep. Between collections every object is white. All that the marker knows of the
 * interpreter is in two tables, so a new root set or kind of edge is one more row. It allocates
 * nothing, since it runs just when memory is short. */
#include "internal.h"

/* A root set is a row of records, and each starts with its one value. */
static const struct {
  size_t record_words;
} root_sets[ROOT_SET_COUNT] = {
    [HOST_HANDLES] = {1},               /* what the embedding program holds */
    [VALUE_STACK] = {1},                /* locals and operands */
    [CALL_FRAMES] = {CALL_FRAME_WORDS}, /* the closures that are running */
    [GLOBAL_VARIABLES] = {1},           /* by number */
    [OPEN_UPVALUES] = {1},              /* those whose variables are still on the stack */
    [CONSTANT_POOLS] = {1},             /* of the code that is loaded */
    [INTERN_TABLE] = {1},               /* the one copy of each name */
    [TEMPORARIES] = {1},                /* what C functions hold across an allocation */
};

typedef struct edge_kind {
  object_kind holder;
  enum { HEAD, TAIL } part;
  uint32_t first; /* within that part */
  uint32_t stride;
} edge_kind;

/* Strings and weak boxes have no row, and so keep nothing alive. */
static const edge_kind edge_kinds[EDGE_KIND_COUNT] = {
    [ARRAY_VALUES] = {KIND_ARRAY, TAIL, 0, 1},
    [TABLE_KEYS] = {KIND_TABLE, TAIL, 0, 2},
    [TABLE_VALUES] = {KIND_TABLE, TAIL, 1, 2},
    [METATABLE] = {KIND_TABLE, HEAD, 0, 1},
    [CLOSURE_UPVALUES] = {KIND_CLOSURE, TAIL, 0, 1},
    [CLOSURE_CONSTANTS] = {KIND_CLOSURE, HEAD, 0, 1},
    [CLOSED_UPVALUE] = {KIND_UPVALUE, HEAD, 0, 1},
};

static void shade(slots *self, value item) {
  slot *target = slot_table_find(&self->table, item);
  if (!target || target->color != SLOT_WHITE)
    return;
  target->color = SLOT_GRAY;
  GH_REACH(self->host, target);
  gray_set_add(&self->worklist, index_in(item));
}

static void shade_roots(slots *self, const root_stack *roots, size_t stride) {
  for (size_t i = 0; i < (size_t)(roots->top - roots->start); i += stride)
    shade(self, roots->start[i]);
}

static void shade_edges(slots *self, const slot *holder, const edge_kind *edges) {
  uint32_t start = edges->part == HEAD ? 0 : holder->head;
  uint32_t end = edges->part == HEAD ? holder->head : holder->length;
  for (uint32_t i = start + edges->first; i < end; i += edges->stride)
    shade(self, holder->block->values[i]);
}

static void scan(void *heap, uintptr_t index) {
  slots *self = heap;
  slot *gray = &self->table.start[index];
  for (edge_kind_name row = 0; row < EDGE_KIND_COUNT; row++)
    if (edge_kinds[row].holder == gray->kind && !FAULT(SKIPS_EDGE_KIND + row))
      shade_edges(self, gray, &edge_kinds[row]);
  gray->color = SLOT_BLACK;
  CHECKPOINT(SCANNED);
}

static uintptr_t next_index(void *heap, uintptr_t from) {
  (void)heap;
  return from;
}

static bool is_gray(void *heap, uintptr_t index) {
  return ((slots *)heap)->table.start[index].color == SLOT_GRAY;
}

static void mark(slots *self) {
  static const gray_policy policy = {scan, next_index, is_gray};
  for (root_set_name row = 0; row < ROOT_SET_COUNT; row++)
    if (!FAULT(SKIPS_ROOT_SET + row))
      shade_roots(self, &self->roots[row], root_sets[row].record_words);
  CHECKPOINT(ROOTED);
  gray_set_drain(&self->worklist, &policy, self, SIZE_MAX);
  CHECKPOINT(MARKED);
}

static void sweep(slots *self) {
  for (slot *each = self->table.start; each < self->table.unused; each++) {
    if (each->kind != KIND_FREE && each->color == SLOT_WHITE)
      slots_free(self, each);
    else if (!FAULT(SURVIVOR_STAYS_BLACK))
      each->color = SLOT_WHITE;
    if (each->kind == KIND_TABLE)
      slots_trim(self, each);
  }
  storage_gather_gaps(&self->storage);
}

/* Doubling pays for each collection with as many new bytes as it had to mark. The floor keeps a
 * heap that is nearly empty from collecting all the time. */
static void set_threshold(slots *self) {
  self->threshold = 2 * self->charged;
  if (self->threshold < self->config.floor && !FAULT(FLOOR_IGNORED))
    self->threshold = self->config.floor;
}

void slots_collect(slots *self) {
  GH_BEGIN_TRACING(self->host, self->table.start, self->table.end);
  mark(self);
  GH_GHOST_CALL(slots_announce_clearings(self));
  GH_END_TRACING(self->host);
  sweep(self);
  set_threshold(self);
  CHECKPOINT(SWEPT);
}
