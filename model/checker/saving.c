/* A state's pieces are the memory that the collector was lent, and then an image of its ghost.
 *
 * Dozens of operations are tried from each state, so what they share is done once: the snapshot for
 * old() is taken when the state is restored. Most of them change only a root or a field, so they
 * are compared and undone in place, with no new image. */
#include "image.h"

#include <stdlib.h>
#include <string.h>

typedef struct stretch {
  gh_piece *live;
  size_t count;
} stretch;

struct gh_saver {
  gh_checker *checker;
  size_t most_objects;
  GH_VECTOR(stretch) lent;
  size_t lent_pieces;
  uint64_t lent_bytes;
  uintptr_t *registers; /* NULL unless they can be sorted */

  gh_piece *memory; /* of the present state, and room for all its pieces */
  gh_image present;
  gh_image result;
  gh_revision *revisions;
  gh_revision *next_revision;

  uint32_t old_uses;
  bool has_old; /* the checker's snapshot is of the present state */
};

const char *gh_saving_obstacle(const gh_collector *collector) {
  if (!(collector->traits & GH_RESTORABLE))
    return "it does not declare GH_RESTORABLE";
  return collector->close || collector->shutdown ? "it has a close or a shutdown" : NULL;
}

/* What a finalizer is to do names a register. */
bool gh_can_sort_registers(const gh_collector *collector) {
  return collector->traits & GH_SYMMETRIC_REGISTERS && !collector->revive;
}

size_t gh_count_objects(const gh_checker *checker) {
  if (gh_has_ghost_calls(checker) || !gh_checker_sees_frees(checker))
    return checker->state.to_abs.count;
  size_t count = 0;
  GH_EACH (node, checker->state.graph.nodes)
    count += (node->flags & GH_NODE_HELD) != 0;
  return count;
}

/* Rounding takes in part of a guard, which is never written without a finding. */
static void list_lent_memory(gh_saver *self) {
  GH_EACH (block, self->checker->allocator.blocks) {
    uintptr_t first = (uintptr_t)block->start / sizeof(gh_piece);
    uintptr_t end = ((uintptr_t)block->start + block->size - 1) / sizeof(gh_piece) + 1;
    GH_PUSH(self->lent, (stretch){(gh_piece *)(first * sizeof(gh_piece)), end - first});
    self->lent_pieces += end - first;
  }
  self->lent_bytes = self->checker->state.lent_bytes;
}

static void find_registers(gh_saver *self) {
  gh_checker *checker = self->checker;
  const gh_state *state = &checker->state;
  size_t bytes = (checker->options.register_count - 1) * sizeof(uintptr_t);
  for (size_t i = 0; i < state->memory_count; i++)
    if (strcmp(state->memories[i].name, GH_REGISTERS_EXPORT) == 0 &&
        state->memories[i].size >= bytes && state->memories[i].start % sizeof(uintptr_t) == 0)
      self->registers = (uintptr_t *)state->memories[i].start;
  if (!self->registers)
    gh_report_broken(checker, "GH_SYMMETRIC_REGISTERS needs an array of words that is exported as "
                              "'" GH_REGISTERS_EXPORT "'");
}

static bool depends_only_on_result(const gh_clause *clause) {
  uint32_t always = (UINT32_C(1) << GH_OPERATION_EVENTS) - 1;
  return clause->kind == GH_INVARIANT && (clause->events & always) == always &&
         clause->old_uses == 0 && !(clause->uses & (GH_USES_UNWATCHED | GH_USES_PRECISION));
}

static void keep_duties(gh_moment *moment, bool of_results) {
  size_t kept = 0;
  GH_EACH (duty, moment->duties)
    if (depends_only_on_result(duty->clause) == of_results)
      moment->duties.items[kept++] = *duty;
  moment->duties.count = kept;
}

/* What these end with is saved, or else is the result of a shorter operation: an allocation begins
 * with a copy. */
static bool can_postpone(const gh_checker *checker, gh_event event) {
  bool is_plain = event == GH_ON_ALLOCATE || event == GH_ON_READ || event == GH_ON_WRITE ||
                  event == GH_ON_COPY || event == GH_ON_STEP ||
                  (event == GH_ON_COLLECT && !checker->options.stress);
  return is_plain && !checker->always_surveys;
}

/* No heap is opened again, so that moment serves for a restored one. A survey is of the registers
 * as they were before sorting, so with one nothing is postponed. */
static void reschedule(gh_saver *self) {
  gh_checker *checker = self->checker;
  keep_duties(&checker->after[GH_ON_INITIALIZE], true);
  if (checker->always_surveys)
    checker->after[GH_ON_INITIALIZE].duties.count = 0;
  for (gh_event event = 0; event < GH_OPERATION_EVENTS; event++)
    if (can_postpone(checker, event))
      keep_duties(&checker->after[event], false);
  self->old_uses = checker->unforeseen_old_uses;
  for (size_t event = 0; event < GH_EVENT_COUNT; event++) {
    self->old_uses |= checker->after[event].old_uses;
    checker->after[event].old_uses = 0;
  }
}

static void evaluate_postponed(gh_checker *checker) {
  gh_pass_event(checker, GH_ON_INITIALIZE, 0, 0);
}

gh_saver *gh_saver_create(gh_checker *checker, size_t most_objects, size_t most_fields) {
  gh_saver *self = gh_allocate(1, sizeof *self);
  self->checker = checker;
  self->most_objects = most_objects;
  list_lent_memory(self);
  gh_image_init(&self->present, checker, most_objects, most_fields);
  gh_image_init(&self->result, checker, most_objects, most_fields);
  gh_pack(&self->present, checker);
  self->memory = gh_allocate(self->lent_pieces + self->present.count, sizeof(gh_piece));
  self->revisions = gh_allocate(self->lent_pieces + self->present.count, sizeof(gh_revision));
  gh_piece *next = self->memory;
  GH_EACH (part, self->lent) {
    gh_copy_items(next, part->live, part->count, sizeof *next);
    next += part->count;
  }
  reschedule(self);
  if (gh_can_sort_registers(checker->collector))
    find_registers(self);
  if (gh_is_going(checker))
    return self;
  gh_saver_free(self);
  return NULL;
}

void gh_saver_free(gh_saver *saver) {
  gh_image_free(&saver->present);
  gh_image_free(&saver->result);
  free(saver->lent.items);
  free(saver->memory);
  free(saver->revisions);
  free(saver);
}

const gh_piece *gh_saver_pieces(const gh_saver *saver, size_t *count) {
  gh_copy_items(saver->memory + saver->lent_pieces, saver->present.pieces, saver->present.count,
                sizeof(gh_piece));
  *count = saver->lent_pieces + saver->present.count;
  return saver->memory;
}

static void restore_piece(gh_saver *self, const gh_revision *revision) {
  size_t piece = revision->piece;
  if (piece >= self->lent_pieces) {
    self->present.pieces[piece - self->lent_pieces] = revision->value;
    return;
  }
  self->memory[piece] = revision->value;
  const stretch *part = self->lent.items;
  for (; piece >= part->count; part++)
    piece -= part->count;
  part->live[piece] = revision->value;
}

void gh_restore(gh_saver *saver, gh_revisions revisions) {
  GH_EACH (revision, revisions)
    restore_piece(saver, revision);
  gh_unpack(&saver->present, saver->checker);
  saver->has_old = false;
  evaluate_postponed(saver->checker);
}

static bool has_one_callback(const gh_checker *checker, const gh_op *op) {
  if (op->code == GH_OP_NEW) {
    gh_value target = checker->state.graph.roots.items[op->target];
    return target.node == GH_NO_ABS && target.data == 0 && !checker->options.stress;
  }
  return op->code == GH_OP_COPY || op->code == GH_OP_LOAD || op->code == GH_OP_STORE ||
         op->code == GH_OP_COLLECT || (op->code == GH_OP_STEP && op->number == 1);
}

static void prepare_old_state(gh_saver *self, const gh_op *op) {
  gh_checker *checker = self->checker;
  bool shares = has_one_callback(checker, op);
  if (shares && !self->has_old)
    gh_snapshot_take(&checker->at_start, &checker->state, self->old_uses);
  self->has_old = shares;
  checker->unforeseen_old_uses = shares ? 0 : self->old_uses;
}

static void drop_unborn_node(gh_graph *graph, const gh_outline *before) {
  gh_node last = (gh_node)graph->nodes.count - 1;
  if (last == before->node_count + 1 && !gh_is_held(graph, last)) {
    graph->nodes.count--;
    graph->fields.count = graph->nodes.items[last].first_field;
  }
}

static void sort_registers(gh_saver *self) {
  uintptr_t *words = self->registers;
  gh_value *roots = self->checker->state.graph.roots.items;
  for (gh_slot next = 1; next < self->checker->options.register_count - 1; next++) {
    for (gh_slot slot = next; slot > 0 && words[slot - 1] > words[slot]; slot--) {
      uintptr_t word = words[slot];
      gh_value root = roots[slot];
      words[slot] = words[slot - 1];
      roots[slot] = roots[slot - 1];
      words[slot - 1] = word;
      roots[slot - 1] = root;
    }
  }
}

/* Notes where `live` differs from `saved`, which starts at piece `first`, and undoes that. */
static void take_back(gh_saver *self, gh_piece *live, const gh_piece *saved, size_t count,
                      size_t first) {
  gh_revision *next = self->next_revision;
  for (size_t i = 0; i < count; i++) {
    if ((live[i].low ^ saved[i].low) | (live[i].high ^ saved[i].high)) {
      next->value = live[i];
      next++->piece = (uint32_t)(first + i);
      live[i] = saved[i];
    }
  }
  self->next_revision = next;
}

static void take_back_memory(gh_saver *self) {
  size_t first = 0;
  GH_EACH (part, self->lent) {
    take_back(self, part->live, self->memory + first, part->count, first);
    first += part->count;
  }
}

static void take_back_values(gh_saver *self, const gh_values *live, const gh_value *saved) {
  const gh_piece *pieces = (const gh_piece *)saved;
  take_back(self, (gh_piece *)live->items, pieces, live->count * (sizeof *saved / sizeof *pieces),
            self->lent_pieces + (size_t)(pieces - self->present.pieces));
}

static gh_result take_back_in_place(gh_saver *self) {
  gh_graph *graph = &self->checker->state.graph;
  take_back_memory(self);
  take_back_values(self, &graph->roots, self->present.roots);
  take_back_values(self, &graph->fields, self->present.fields);
  graph->current_marks = 0;
  return GH_REACHED;
}

/* Nothing is postponed if the image has lost anything that a clause could see. */
static gh_result take_back_by_image(gh_saver *self, bool was_interrupted) {
  gh_checker *checker = self->checker;
  gh_result result = GH_TOO_MANY_OBJECTS;
  if (gh_count_objects(checker) <= self->most_objects)
    result = gh_pack(&self->result, checker) ? GH_REACHED : GH_UNSAVABLE;
  if (result != GH_REACHED || was_interrupted || self->result.has_dropped_nodes)
    evaluate_postponed(checker);
  take_back_memory(self);
  if (result == GH_REACHED)
    take_back(self, self->result.pieces, self->present.pieces, self->present.count,
              self->lent_pieces);
  gh_unpack(&self->present, checker);
  return gh_is_going(checker) ? result : GH_STOPPED;
}

gh_result gh_try(gh_saver *saver, const gh_op *op, bool sorts_registers, gh_revisions *revisions) {
  gh_checker *checker = saver->checker;
  uint64_t interruptions = checker->state.interruptions;
  prepare_old_state(saver, op);
  gh_checker_perform(checker, op);
  if (checker->allocator.blocks.count != saver->lent.count ||
      checker->state.lent_bytes != saver->lent_bytes)
    gh_report_broken(checker, "it declares GH_RESTORABLE, but borrowed or gave back memory after "
                              "open");
  if (!gh_is_going(checker))
    return GH_STOPPED;
  if (op->code == GH_OP_NEW)
    drop_unborn_node(&checker->state.graph, saver->present.outline);
  if (sorts_registers)
    sort_registers(saver);
  saver->next_revision = saver->revisions;
  bool was_interrupted = checker->state.interruptions != interruptions;
  gh_result result = !was_interrupted && gh_has_shape_of(checker, &saver->present)
                         ? take_back_in_place(saver)
                         : take_back_by_image(saver, was_interrupted);
  *revisions = (gh_revisions){saver->revisions, (size_t)(saver->next_revision - saver->revisions)};
  return result;
}
