/* What each operation means: when it applies, which callback it makes, and what it does to AbsMem.
 * AbsMem changes once the callback has returned, so a checkpoint inside it sees the graph of
 * before. */
#include "operands.h"

#include <string.h>

/* Only an edge that says so takes an interior pointer, and one that is required takes only that or
 * a plain one. */
static bool is_storable(const gh_checker *checker, gh_slot slot, const gh_place *place) {
  static const gh_edge plain;
  const gh_edge *edge =
      place->access == GH_EDGE ? &checker->collector->edges.items[place->index] : &plain;
  gh_value value = root(checker, slot);
  if (value.node == GH_NO_ABS)
    return is_readable(checker, slot) && !edge->required;
  return value.data <= edge->max_offset &&
         (!edge->targets || edge->targets >> record_of(checker, value.node)->kind & 1);
}

static uint32_t field_at(const gh_checker *checker, const gh_place *place) {
  return gh_find_field(&checker->builder, root(checker, place->slot).node, *place);
}

/* What is there, with no role if there is no such place. An entry that is absent is nil. */
static gh_value value_at(const gh_checker *checker, const gh_place *place) {
  if (place->access == GH_ROOT)
    return root(checker, place->slot);
  if (!holds_object(checker, place->slot))
    return (gh_value){0};
  gh_node holder = root(checker, place->slot).node;
  if (place->access == GH_KEY &&
      !(kind_in(checker, place->slot)->keyed && holds_object(checker, place->index)))
    return (gh_value){0};
  uint32_t field = field_at(checker, place);
  if (field == GH_NO_FIELD)
    return (gh_value){.role = place->access == GH_KEY ? GH_ROLE_VALUE : GH_ROLE_UNUSED};
  return gh_graph_fields(&checker->state.graph, holder)[field];
}

static bool is_pointer_field(const gh_checker *checker, const gh_place *place) {
  return place->access != GH_ROOT && value_at(checker, place).role >= GH_ROLE_POINTER;
}

static uint64_t object_bytes(const gh_checker *checker, uint32_t kind, uint32_t length) {
  return checker->collector->object_bytes ? checker->collector->object_bytes(kind, length) : 0;
}

static bool always(const gh_checker *checker, const gh_op *op) {
  (void)checker, (void)op;
  return true;
}

static bool never(const gh_checker *checker, const gh_op *op) {
  return !always(checker, op);
}

static bool can_set_target(const gh_checker *checker, const gh_op *op) {
  return is_writable(checker, op->target);
}

static bool can_copy(const gh_checker *checker, const gh_op *op) {
  return is_writable(checker, op->target) && is_readable(checker, op->source);
}

static bool can_load(const gh_checker *checker, const gh_op *op) {
  return is_writable(checker, op->target) && is_pointer_field(checker, &op->place);
}

static bool can_store(const gh_checker *checker, const gh_op *op) {
  return is_storable(checker, op->source, &op->place) && is_pointer_field(checker, &op->place);
}

static bool can_store_via(const gh_checker *checker, const gh_op *op) {
  return checker->collector->operations.items[op->choice].accesses >> op->place.access & 1 &&
         can_store(checker, op);
}

static bool can_store_data(const gh_checker *checker, const gh_op *op) {
  return value_at(checker, &op->place).role == GH_ROLE_DATA;
}

static bool can_store_address(const gh_checker *checker, const gh_op *op) {
  return can_store_data(checker, op) && root(checker, op->source).node != GH_NO_ABS;
}

static bool can_offset(const gh_checker *checker, const gh_op *op) {
  gh_node node = root(checker, op->source).node;
  const gh_node_record *record = record_of(checker, node);
  return is_writable(checker, op->target) && node != GH_NO_ABS &&
         op->number <= object_bytes(checker, record->kind, record->length);
}

static bool can_push(const gh_checker *checker, const gh_op *op) {
  const gh_root_set *set = &checker->collector->root_sets.items[op->choice];
  return checker->builder.stacks[op->choice].count < set->capacity &&
         checker->builder.heights[op->choice] + strlen(set->frames[op->number]) <= set->capacity;
}

static bool can_pop(const gh_checker *checker, const gh_op *op) {
  return checker->builder.stacks[op->choice].count > 0;
}

static void copy_root(gh_checker *checker, gh_slot target, gh_slot source) {
  if (!begin(checker, GH_ON_COPY, target, source, 0))
    return;
  checker->collector->copy(checker->heap, target, source);
  gh_set_root(&checker->builder, target, root(checker, source));
  gh_end(checker, GH_ON_COPY, true);
}

static void copy(gh_checker *checker, const gh_op *op) {
  copy_root(checker, op->target, op->source);
}

static void reclaim_nodes(gh_checker *checker) {
  checker->log->evaluating = true;
  gh_reclaim(&checker->builder, gh_checker_sees_frees(checker));
  gh_forget_unused_nodes(checker);
  checker->log->evaluating = false;
}

/* A collector that cannot be urged from inside has its collection just before. */
static void make_way(gh_checker *checker, gh_slot target) {
  if (root(checker, target).node != GH_NO_ABS || root(checker, target).data != 0)
    copy_root(checker, target, nil_slot(checker));
  if (checker->finalizers_running > 0)
    return;
  if (checker->options.stress && !(checker->collector->traits & GH_HEEDS_URGING))
    gh_perform_part(checker, (gh_op){.code = GH_OP_COLLECT});
  if (gh_reclaim_is_due(&checker->builder))
    reclaim_nodes(checker);
}

/* The node exists before the callback, which may watch a block for it, but is held only after. */
static void allocate(gh_checker *checker, const gh_op *op) {
  uint32_t length = (uint32_t)op->number;
  make_way(checker, op->target);
  if (!begin(checker, GH_ON_ALLOCATE, op->target, object_bytes(checker, op->choice, length), 0))
    return;
  gh_node node = gh_add_node(&checker->builder, op->choice, length);
  if (checker->collector->allocate(checker->heap, op->target, op->choice, length, node)) {
    record_of(checker, node)->flags |= GH_NODE_HELD | checker->state.graph.frozen_marks;
    checker->watched.evaluation.arguments[2] = node;
    gh_set_root(&checker->builder, op->target, (gh_value){.node = node});
    if (gh_is_checked(checker))
      gh_map_newborn(checker, peek_address(checker, op->target), node);
    gh_count(checker, GH_COUNT_ALLOCATED);
    gh_give_notice(checker, GH_NODE_BEGINS, node);
  } else {
    gh_count(checker, GH_COUNT_FAILED_ALLOCATIONS);
  }
  gh_end(checker, GH_ON_ALLOCATE, false);
}

/* As a spec is given it: -1 for an entry that is absent, and the slot for a root. */
static uint64_t field_argument(const gh_checker *checker, const gh_place *place) {
  if (place->access == GH_ROOT)
    return place->slot;
  uint32_t field = field_at(checker, place);
  return field == GH_NO_FIELD ? UINT64_MAX : field;
}

static gh_value value_loaded(gh_checker *checker, const gh_op *op, gh_node holder) {
  uint32_t field = field_at(checker, &op->place);
  if (field == GH_NO_FIELD)
    return (gh_value){0};
  const gh_value *value = &gh_graph_fields(&checker->state.graph, holder)[field];
  if (value->node == GH_NO_ABS || gh_is_strong(value, record_of(checker, holder)->weak_at_times))
    return *value;
  return gh_weakly_loaded(checker, op, holder, field);
}

static void load(gh_checker *checker, const gh_op *op) {
  gh_node holder = root(checker, op->place.slot).node;
  if (!begin(checker, GH_ON_READ, holder, field_argument(checker, &op->place), op->target))
    return;
  checker->collector->load(checker->heap, op->target, op->place);
  if (!checker->error)
    gh_set_root(&checker->builder, op->target, value_loaded(checker, op, holder));
  gh_end(checker, GH_ON_READ, true);
}

static bool deletes(const gh_place *place, gh_value value) {
  return place->access == GH_KEY && value.node == GH_NO_ABS && value.data == 0;
}

static bool begin_write(gh_checker *checker, const gh_place *place, gh_value value) {
  gh_node holder = place->access == GH_ROOT ? GH_NO_ABS : root(checker, place->slot).node;
  uint64_t field = deletes(place, value) ? UINT64_MAX : field_argument(checker, place);
  return begin(checker, GH_ON_WRITE, holder, field, 0);
}

static void write_field(gh_checker *checker, const gh_place *place, gh_value value) {
  gh_builder *builder = &checker->builder;
  gh_node holder = root(checker, place->slot).node;
  uint32_t field = field_at(checker, place);
  if (field == GH_NO_FIELD && deletes(place, value))
    return;
  if (field == GH_NO_FIELD)
    field = gh_add_entry(builder, holder, root(checker, place->index).node);
  gh_set_field(builder, holder, field, value);
  if (deletes(place, value))
    gh_clear_field(builder, holder, field - 1);
}

static void end_write(gh_checker *checker, const gh_place *place, gh_value value) {
  if (!checker->error && place->access == GH_ROOT)
    gh_set_root(&checker->builder, place->slot, value);
  else if (!checker->error)
    write_field(checker, place, value);
  gh_end(checker, GH_ON_WRITE, false);
}

static void store(gh_checker *checker, const gh_op *op) {
  const gh_collector *collector = checker->collector;
  gh_value value = root(checker, op->source);
  if (!begin_write(checker, &op->place, value))
    return;
  gh_store_function *callback =
      op->code == GH_OP_VIA ? collector->operations.items[op->choice].store : collector->store;
  callback(checker->heap, op->place, op->source);
  end_write(checker, &op->place, value);
}

static void store_data(gh_checker *checker, const gh_op *op) {
  uint64_t word = op->code == GH_OP_ADDRESS ? peek_address(checker, op->source) : op->number;
  uint8_t bytes = value_at(checker, &op->place).detail;
  if (bytes < sizeof word)
    word &= (UINT64_C(1) << 8 * bytes) - 1;
  if (!begin_write(checker, &op->place, (gh_value){.data = word}))
    return;
  checker->collector->store_data(checker->heap, op->place, word);
  end_write(checker, &op->place, (gh_value){.data = word});
}

static void offset(gh_checker *checker, const gh_op *op) {
  gh_value source = root(checker, op->source);
  if (!begin(checker, GH_ON_COPY, op->target, op->source, 0))
    return;
  checker->collector->offset(checker->heap, op->target, op->source,
                             (int64_t)(op->number - source.data));
  gh_set_root(&checker->builder, op->target, (gh_value){.node = source.node, .data = op->number});
  gh_end(checker, GH_ON_COPY, true);
}

static void point_outside(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  uintptr_t word = checker->collector->outside(checker->heap, op->target, (uint32_t)op->number);
  gh_set_root(&checker->builder, op->target, (gh_value){.data = word});
  gh_end(checker, GH_ON_OTHER, true);
}

static void push(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->push(checker->heap, op->choice, (uint32_t)op->number);
  if (!checker->error)
    gh_push_frame(&checker->builder, op->choice, (uint32_t)op->number);
  gh_end(checker, GH_ON_OTHER, false);
}

static void pop(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->pop(checker->heap, op->choice);
  gh_pop_frame(&checker->builder, op->choice);
  gh_end(checker, GH_ON_OTHER, false);
}

/* What an operation does with its operands. */
enum {
  SETS_TARGET = 1 << 0,
  READS_SOURCE = 1 << 1,
  READS_PLACE = 1 << 2,
  SETS_PLACE = 1 << 3,
  USES_ANY_ROOT = 1 << 4,
  IS_CALM = 1 << 5,       /* it gives a tracing collector no cause to work */
  NEEDS_NO_HEAP = 1 << 6, /* it applies after a shutdown */
};

static const struct {
  bool (*applies)(const gh_checker *checker, const gh_op *op);
  void (*perform)(gh_checker *checker, const gh_op *op);
  uint32_t habits;
} meanings[GH_OPCODE_COUNT] = {
    [GH_OP_COLLECT] = {always, gh_collect, IS_CALM},
    [GH_OP_STEP] = {always, gh_step},
    [GH_OP_FINISH] = {always, gh_step},
    [GH_OP_COPY] = {can_copy, copy, SETS_TARGET | READS_SOURCE | IS_CALM},
    [GH_OP_NEW] = {can_set_target, allocate, SETS_TARGET},
    [GH_OP_STORE] = {can_store, store, SETS_PLACE | READS_SOURCE},
    [GH_OP_LOAD] = {can_load, load, SETS_TARGET | READS_PLACE},
    [GH_OP_VIA] = {can_store_via, store, SETS_PLACE | READS_SOURCE},
    [GH_OP_ACT] = {always, gh_act},
    [GH_OP_DATA] = {can_store_data, store_data, SETS_PLACE},
    [GH_OP_ADDRESS] = {can_store_address, store_data, SETS_PLACE | READS_SOURCE},
    [GH_OP_OFFSET] = {can_offset, offset, SETS_TARGET | READS_SOURCE},
    [GH_OP_OUTSIDE] = {can_set_target, point_outside, SETS_TARGET},
    [GH_OP_PUSH] = {can_push, push, USES_ANY_ROOT},
    [GH_OP_POP] = {can_pop, pop, USES_ANY_ROOT},
    [GH_OP_WEAKEN] = {gh_can_weaken, gh_change_weakness, READS_SOURCE},
    [GH_OP_KEY] = {gh_can_load_key, gh_load_key, SETS_TARGET | READS_SOURCE},
    [GH_OP_FINALIZE] = {gh_can_attach, gh_attach, READS_SOURCE},
    [GH_OP_FINALIZE_UNROOT] = {gh_can_attach, gh_attach, READS_SOURCE},
    [GH_OP_FINALIZE_REVIVE] = {gh_can_attach, gh_attach, READS_SOURCE},
    [GH_OP_FINALIZE_COLLECT] = {gh_can_attach, gh_attach, READS_SOURCE},
    [GH_OP_FINALIZE_NEW] = {gh_can_attach, gh_attach, READS_SOURCE},
    [GH_OP_PIN] = {gh_can_set_pinned, gh_pin, READS_SOURCE},
    [GH_OP_UNPIN] = {gh_can_set_pinned, gh_pin, READS_SOURCE},
    [GH_OP_PROTECT] = {gh_can_protect, gh_count_handle, READS_SOURCE},
    [GH_OP_UNPROTECT] = {gh_can_unprotect, gh_count_handle, SETS_TARGET},
    [GH_OP_ENTER] = {always, gh_set_hazard},
    [GH_OP_LEAVE] = {gh_can_leave, gh_set_hazard},
    [GH_OP_SAFEPOINT] = {always, gh_poll},
    [GH_OP_REQUEST] = {always, gh_request_compaction},
    [GH_OP_COMPACT] = {always, gh_compact},
    [GH_OP_DRAIN] = {always, gh_drain, IS_CALM},
    [GH_OP_URGE] = {always, gh_plan_adversity, IS_CALM},
    [GH_OP_FAIL] = {always, gh_plan_adversity, NEEDS_NO_HEAP},
    [GH_OP_FAIL_ALL] = {always, gh_plan_adversity, NEEDS_NO_HEAP},
    [GH_OP_FAIL_FROM] = {always, gh_plan_adversity, NEEDS_NO_HEAP},
    [GH_OP_FAIL_NONE] = {always, gh_plan_adversity, NEEDS_NO_HEAP},
    [GH_OP_SHUTDOWN] = {always, gh_shut_down},
    [GH_OP_OPEN] = {never, gh_reopen, NEEDS_NO_HEAP},
    [GH_OP_CHAIN] = {gh_can_build, gh_build, USES_ANY_ROOT},
    [GH_OP_TREE] = {gh_can_build, gh_build, USES_ANY_ROOT},
    [GH_OP_FILL_TREE] = {gh_can_fill, gh_fill, USES_ANY_ROOT},
    [GH_OP_FILL_RANDOM] = {gh_can_fill, gh_fill, USES_ANY_ROOT},
};

static bool names(const gh_op *op, gh_slot slot) {
  uint32_t habits = meanings[op->code].habits;
  bool in_place = op->place.slot == slot || (op->place.access == GH_KEY && op->place.index == slot);
  return habits & USES_ANY_ROOT || (habits & SETS_TARGET && op->target == slot) ||
         (habits & READS_SOURCE && op->source == slot) ||
         (habits & (READS_PLACE | SETS_PLACE) && in_place);
}

bool gh_is_in_use(const gh_checker *checker, gh_slot slot) {
  const gh_activity *activity = checker->activity;
  while (activity && !names(activity->op, slot))
    activity = activity->outer;
  return activity != NULL;
}

gh_values gh_overwritten_by(const gh_checker *checker, const gh_op *op) {
  const gh_graph *graph = &checker->state.graph;
  uint32_t habits = meanings[op->code].habits;
  if (op->code == GH_OP_POP)
    return gh_top_frame(&checker->builder, op->choice);
  if (habits & SETS_TARGET)
    return (gh_values){&graph->roots.items[op->target], 1, 1};
  if (!(habits & SETS_PLACE) || op->place.access == GH_ROOT)
    return (gh_values){0};
  gh_node holder = root(checker, op->place.slot).node;
  uint32_t field = field_at(checker, &op->place);
  if (field == GH_NO_FIELD)
    return (gh_values){0};
  gh_value *value = &gh_graph_fields(graph, holder)[field];
  size_t count = !gh_is_weak(value, record_of(checker, holder)->weak_at_times);
  return (gh_values){value, count, count};
}

/* A start that failed leaves its process unfit for another, if the runtime cannot start afresh. */
bool gh_checker_applies(const gh_checker *checker, const gh_op *op) {
  if (checker->heap)
    return meanings[op->code].applies(checker, op);
  return meanings[op->code].habits & NEEDS_NO_HEAP &&
         !(checker->failed_to_start && checker->collector->traits & GH_ONE_HEAP);
}

static void perform(gh_checker *checker, const gh_op *op) {
  if (!gh_begin_glance(checker, op))
    return;
  gh_activity activity = {op, checker->activity};
  checker->activity = &activity;
  checker->calm &= (meanings[op->code].habits & IS_CALM) != 0;
  meanings[op->code].perform(checker, op);
  checker->activity = activity.outer;
  gh_end_glance(checker, op);
}

void gh_perform_part(gh_checker *checker, gh_op op) {
  if (gh_is_going(checker) && gh_checker_applies(checker, &op))
    perform(checker, &op);
}

void gh_checker_perform(gh_checker *checker, const gh_op *op) {
  checker->pace.effort = 0;
  if (checker->pace.has_passes)
    checker->pace = (gh_pace){0};
  gh_count(checker, GH_COUNT_OPERATIONS);
  checker->log->tally.operations[op->code]++;
  gh_give_notice(checker, GH_OPERATION_BEGINS, op->code);
  perform(checker, op);
}
