/* Compaction. If a size class has n objects, its first n positions are its dense prefix, which has
 * a hole for each object that lies beyond it. Those objects move into the holes, in four phases:
 *
 *     plan     pairs each with a hole, in a forwarding record
 *     copy     fills the holes
 *     rewrite  makes every edge and root lead to the copies
 *     commit   frees the originals, and returns the chunks that are left empty
 *
 * Only planning asks for memory, and it changes nothing that the program can see. So a compaction
 * either fails before it has begun, or cannot fail. */
#include "compactor.h"

#include "ghost.h"
#include "table.h"

#include <string.h>

/* Plan */

static bool add_record(compactor *self, cell *from, cell *to) {
  size_t capacity = self->given.plan_capacity - FAULT("last-record-unused");
  if (self->planned == capacity || GH_REFUSES(self->heap.host))
    return false;
  self->given.plan[self->planned++] =
      (forwarding_record){from, FAULT("record-leads-to-itself") ? from : to,
                          FAULT("record-starts-as-copied") ? COPIED : PLANNED};
  from->record = (uint32_t)self->planned;
  return true;
}

static void discard_plan(compactor *self) {
  for (size_t i = 0; i < self->planned; i++)
    self->given.plan[i].from->record = self->given.plan[i].to->record = 0;
  self->planned = 0;
}

static bool should_move(const compactor *self, const size_class *bin, const cell *any) {
  return any->color != FREE && (!any->is_pinned || FAULT("pinned-object-moves")) &&
         chunks_position(&self->heap, any) >= bin->population - FAULT("prefix-object-moves");
}

/* NULL if it was the last of its class. */
static cell *hole_after(const compactor *self, cell *hole) {
  return chunks_free_cell(&self->heap, chunks_next_cell(&self->heap, hole));
}

static bool plan_class(compactor *self, const size_class *bin) {
  const chunk_heap *heap = &self->heap;
  cell *first = chunks_first_cell(heap, bin);
  cell *hole = FAULT("first-cell-taken-for-hole") ? first : chunks_free_cell(heap, first);
  if (FAULT("first-hole-skipped") && hole)
    hole = hole_after(self, hole);
  if (FAULT("hole-of-smallest-class"))
    hole = chunks_free_cell(heap, chunks_first_cell(heap, heap->classes));
  for (cell *each = first; each && hole; each = chunks_next_cell(heap, each)) {
    if (!should_move(self, bin, each))
      continue;
    if (FAULT("moves-upward") && self->planned == 0 && chunks_free_cell(heap, each))
      hole = chunks_free_cell(heap, each);
    if (!add_record(self, each, hole))
      return false;
    if (FAULT("one-move-for-each-class"))
      break;
    if (!FAULT("hole-used-twice"))
      hole = hole_after(self, hole);
  }
  return true;
}

static bool plan(compactor *self) {
  for (size_t i = 0; i < SIZE_CLASS_COUNT; i++)
    if (!plan_class(self, &self->heap.classes[i]))
      return false;
  return true;
}

/* Copy */

/* The copy has the record's number too, and so is not taken for an object that stays. */
static void copy(compactor *self, forwarding_record *record) {
  size_t bytes = chunks_cell_bytes(&self->heap, record->from);
  if (FAULT("copy-picks-another-hole") && hole_after(self, record->to))
    record->to = hole_after(self, record->to);
  memcpy(record->to, record->from, FAULT("copy-cut-short") ? bytes - sizeof(void *) : bytes);
  chunks_occupy(&self->heap, record->to, WHITE);
  record->stage = FAULT("record-skips-a-stage") ? REWRITTEN : COPIED;
  GH_MOVE(self->heap.host, record->from->fields, record->to->fields);
  if (FAULT("copy-has-new-identity"))
    record->to->identity++;
  if (FAULT("copy-asks-for-memory"))
    (void)GH_REFUSES(self->heap.host);
  if (FAULT("copy-counted-as-live"))
    self->live_bytes += bytes;
  if (FAULT("copy-adds-pressure"))
    self->pressure += bytes;
  CHECKPOINT(AT_COPIED);
}

/* Rewrite */

/* A pointer goes as far as its target did, and so keeps its tag or its offset. */
static void forward(compactor *self, void **slot, edge_kind edge) {
  const cell *target = chunks_target(&self->heap, *slot);
  if (FAULT("unmanaged-pointer-cleared") && !target)
    *slot = NULL;
  if (!target || target->record == 0)
    return;
  ptrdiff_t offset = (char *)*slot - (const char *)target->fields;
  if ((FAULT("tag-lost") && edge == TAGGED) || (FAULT("interior-offset-lost") && edge == INTERIOR))
    offset = 0;
  *slot = (char *)self->given.plan[target->record - 1].to->fields + offset;
}

static bool has_rewriter(const compactor *self, const cell *holder, edge_kind edge) {
  return (edge != DATA || FAULT("data-is-rewritten")) &&
         !(FAULT("vector-has-no-rewriter") && holder->kind == VECTOR) &&
         !(FAULT("required-edge-has-no-rewriter") && edge == REQUIRED) &&
         !(FAULT("tagged-edge-has-no-rewriter") && edge == TAGGED) &&
         !(FAULT("weak-edge-has-no-rewriter") && edge == WEAK);
}

static void rewrite_fields(compactor *self, cell *holder) {
  for (uint32_t i = 0; i < holder->length; i++)
    if (has_rewriter(self, holder, edge_at(holder, i)))
      forward(self, &holder->fields[i], edge_at(holder, i));
  if (is_table(holder->kind) && !FAULT("table-not-rehashed"))
    table_rehash(holder);
}

static void rewrite_copy(compactor *self, forwarding_record *record) {
  rewrite_fields(self, record->to);
  record->stage = REWRITTEN;
  CHECKPOINT(AT_REWRITTEN);
}

static void rewrite_if_it_stays(compactor *self, cell *object) {
  if (object->record == 0 && !(FAULT("pinned-fields-not-rewritten") && object->is_pinned))
    rewrite_fields(self, object);
}

static void rewrite_root(compactor *self, void **root) {
  forward(self, root, OPTIONAL);
}

static void rewrite_roots(compactor *self) {
  for (root_kind kind = 0; kind < ROOT_KIND_COUNT; kind++)
    if (!(kind == HANDLE ? FAULT("handle-has-no-rewriter") : FAULT("variable-has-no-rewriter")))
      compactor_visit_roots(self, kind, rewrite_root);
  for (size_t i = 0; i < self->finalizers.count && !FAULT("registry-not-rewritten"); i++)
    rewrite_root(self, &self->given.finalizing.registry[i].target);
}

/* Commit */

static compaction commit(compactor *self) {
  compaction done = {COMPACTED, .objects = self->planned + FAULT("one-move-too-many-counted")};
  for (size_t i = 0; i < self->planned; i++) {
    cell *original = self->given.plan[i].from;
    done.bytes +=
        FAULT("bytes-miscounted") ? SMALLEST_CELL : chunks_cell_bytes(&self->heap, original);
    chunks_vacate(&self->heap, original);
  }
  if (!FAULT("commit-keeps-records"))
    discard_plan(self);
  if (!FAULT("tail-chunks-kept"))
    chunks_trim(&self->heap);
  GH_END_TRACING(self->heap.host);
  return done;
}

/* The whole */

static void announce_if_it_stays(compactor *self, cell *object) {
  if (object->record == 0)
    GH_REACH(self->heap.host, object->fields);
  else if (FAULT("move-announced-early"))
    GH_MOVE(self->heap.host, object->fields, self->given.plan[object->record - 1].to->fields);
}

static compaction carry_out_plan(compactor *self) {
  GH_BEGIN_TRACING(self->heap.host, self->heap.start, self->heap.end);
  GH_GHOST_CALL(compactor_visit_objects(self, announce_if_it_stays));
  if (FAULT("takes-a-spare-chunk"))
    chunks_grow(&self->heap, self->heap.classes);
  CHECKPOINT(AT_PLANNED);
  for (size_t i = 0; i < self->planned; i++)
    copy(self, &self->given.plan[i]);
  for (size_t i = 0; i < self->planned; i++)
    rewrite_copy(self, &self->given.plan[i]);
  compactor_visit_objects(self, rewrite_if_it_stays);
  rewrite_roots(self);
  if (FAULT("handles-move") && self->given.handles[0].count > 0)
    self->given.handles = self->heap.host->reserve(self->heap.host, CHUNK_BYTES);
  CHECKPOINT(AT_COMMITTING);
  return commit(self);
}

static compaction give_up(compactor *self) {
  compaction done = {OUT_OF_MEMORY, .objects = FAULT("failed-plan-is-counted") ? self->planned : 0};
  if (FAULT("failed-plan-adds-pressure"))
    self->pressure += sizeof(forwarding_record);
  if (FAULT("failed-plan-leaves-tracing"))
    GH_BEGIN_TRACING(self->heap.host, self->heap.start, self->heap.end);
  if (FAULT("half-a-plan-is-carried-out") && self->planned > 0)
    carry_out_plan(self);
  if (!FAULT("failed-plan-is-kept"))
    discard_plan(self);
  return done;
}

/* A request ends here, even if there is no memory for it. */
static compaction relocate(compactor *self) {
  if (FAULT("moving-runs-finalizers"))
    compactor_drain(self);
  if (!FAULT("request-never-ends"))
    self->is_requested = false;
  if (!plan(self))
    return give_up(self);
  if (self->planned == 0 && !FAULT("dense-heap-is-compacted"))
    return (compaction){ALREADY_DENSE};
  return carry_out_plan(self);
}

static bool may_move(const compactor *self) {
  return (self->phase == IDLE || FAULT("moves-while-sweeping")) &&
         (self->hazards[CONSERVATIVE_SCAN] == 0 || FAULT("moves-in-conservative-scan")) &&
         (self->hazards[NATIVE_CALLBACK] == 0 || FAULT("moves-in-native-callback")) &&
         (self->hazards[RUNNING_THREAD] == 0 || FAULT("moves-under-running-thread")) &&
         (self->hazards[PARKED_THREAD] == 0 || FAULT("moves-under-parked-thread"));
}

compaction compactor_compact(compactor *self) {
  CHECKPOINT(AT_PLANNING);
  if (FAULT("refusal-drops-request"))
    self->is_requested = false;
  self->latest = may_move(self) ? relocate(self) : (compaction){UNSUPPORTED};
  self->attempts++;
  CHECKPOINT(AT_CONCLUDED);
  return self->latest;
}
