/* The ordinary collection, which moves nothing. Marking stops the world, and ends by clearing every
 * weak edge to what it did not reach. So from then on nothing leads to a dead cell, which a later
 * compaction might fill. The program can go on while the sweep frees those cells. */
#include "compactor.h"

#include "ghost.h"
#include "table.h"

static bool is_white(const compactor *self, const void *pointer) {
  const cell *target = chunks_target(&self->heap, pointer);
  return target && target->color == WHITE;
}

static void shade(compactor *self, void **slot) {
  if (!is_white(self, *slot))
    return;
  cell *target = chunks_target(&self->heap, *slot);
  target->color = GRAY;
  GH_REACH(self->heap.host, target->fields);
  gray_set_add(&self->gray, (uintptr_t)target);
}

static void scan(void *collector, uintptr_t item) {
  compactor *self = collector;
  cell *gray = (cell *)item;
  for (uint32_t i = 0; i < gray->length; i++) {
    edge_kind edge = edge_at(gray, i);
    bool is_strong = edge != DATA && (edge != WEAK || FAULT("weak-edge-is-traced"));
    if (is_strong && !(FAULT("interior-edge-has-no-tracer") && edge == INTERIOR))
      shade(self, &gray->fields[i]);
  }
  gray->color = BLACK;
}

static uintptr_t next_item(void *collector, uintptr_t from) {
  return (uintptr_t)chunks_next_object(&((compactor *)collector)->heap, (void *)from);
}

static bool is_gray(void *collector, uintptr_t item) {
  (void)collector;
  return ((cell *)item)->color == GRAY;
}

static void scan_all(compactor *self) {
  static const gray_policy policy = {scan, next_item, is_gray};
  gray_set_drain(&self->gray, &policy, self, SIZE_MAX);
  CHECKPOINT(AT_MARKED);
}

static bool is_white_target(void *collector, void *target) {
  return is_white(collector, target);
}

static void shade_target(void *collector, void *target) {
  shade(collector, &target);
}

static void keep_for_finalizers(compactor *self) {
  static const finalizer_policy policy = {is_white_target, shade_target};
  finalizers_resurrect(&self->finalizers, &policy, self);
  scan_all(self);
}

static void mark(compactor *self) {
  for (root_kind kind = 0; kind < ROOT_KIND_COUNT; kind++)
    if (!(FAULT("handle-has-no-tracer") && kind == HANDLE))
      compactor_visit_roots(self, kind, shade);
  shade(self, &self->finalizers.running);
  scan_all(self);
  if (self->finalizers.count > 0)
    keep_for_finalizers(self);
}

static void clear_weak_edge(compactor *self, cell *node) {
  if (!is_white(self, node->fields[FIRST_EDGE + WEAK]))
    return;
  node->fields[FIRST_EDGE + WEAK] = NULL;
  GH_CLEAR(self->heap.host, node->fields, GH_EDGE, WEAK);
}

/* This goes backwards, because the last entry takes the place of one that is deleted. */
static void clear_weak_keys(compactor *self, cell *table) {
  for (uint32_t end = table->length; end > 0; end -= 2) {
    void *key = table->fields[end - 2];
    if (is_white(self, key)) {
      table_set(table, key, NULL);
      GH_CLEAR_ENTRY(self->heap.host, table->fields, key);
    }
  }
}

static void clear_dead_targets(compactor *self, cell *holder) {
  if (holder->color == WHITE)
    return;
  if (holder->kind == NODE && !FAULT("dead-weak-edge-kept"))
    clear_weak_edge(self, holder);
  if (holder->kind == WEAK_TABLE && !FAULT("dead-weak-key-kept"))
    clear_weak_keys(self, holder);
}

static void begin_collection(compactor *self) {
  self->phase = MARKING;
  GH_BEGIN_TRACING(self->heap.host, self->heap.start, self->heap.end);
  mark(self);
  compactor_visit_objects(self, clear_dead_targets);
  GH_END_TRACING(self->heap.host);
  self->phase = SWEEPING;
  self->swept = self->heap.start;
  CHECKPOINT(AT_CLEARED);
}

static void sweep(compactor *self, cell *object) {
  self->swept = object->fields;
  if (object->color == BLACK) {
    object->color = WHITE;
    return;
  }
  chunks_vacate(&self->heap, object);
  self->live_objects--;
  self->live_bytes -= chunks_cell_bytes(&self->heap, object);
}

static void end_collection(compactor *self) {
  self->phase = IDLE;
  self->swept = self->heap.end;
  self->pressure = 0;
  chunks_trim(&self->heap);
  size_t threshold = FAULT("threshold-ignored") ? 1 : self->given.threshold;
  if (chunks_reclaimable_bytes(&self->heap) >= threshold && !FAULT("never-automatic"))
    compactor_request(self);
  CHECKPOINT(AT_COLLECTED);
}

bool compactor_step(compactor *self) {
  cell *unswept = chunks_next_object(&self->heap, self->swept);
  if (self->phase == IDLE)
    begin_collection(self);
  else if (unswept)
    sweep(self, unswept);
  else
    end_collection(self);
  return self->phase == IDLE;
}

static void finish(compactor *self) {
  while (self->phase != IDLE)
    compactor_step(self);
}

void compactor_collect(compactor *self) {
  finish(self);
  begin_collection(self);
  finish(self);
}
