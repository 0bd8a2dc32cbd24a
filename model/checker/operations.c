/* What each operation means: when it applies, which callback it makes, and what it does to AbsMem.
 * AbsMem changes once the callback has returned, so a checkpoint inside it sees the graph of
 * before. */
#include "internal.h"

#include "../ghost/liveness.h"

#include <string.h>

static gh_value root(const gh_checker *checker, gh_slot slot) {
  return checker->state.graph.roots.items[slot];
}

static gh_node_record record_of(const gh_checker *checker, gh_node node) {
  return checker->state.graph.nodes.items[node];
}

static gh_slot nil_slot(const gh_checker *checker) {
  return checker->options.register_count - 1;
}

static bool going(const gh_checker *checker) {
  return checker->log->status == GH_HELD;
}

static bool is_readable(const gh_checker *checker, gh_slot slot) {
  return root(checker, slot).role == GH_ROLE_POINTER;
}

static bool is_writable(const gh_checker *checker, gh_slot slot) {
  return is_readable(checker, slot) && slot != nil_slot(checker);
}

static bool holds_object(const gh_checker *checker, gh_slot slot) {
  return root(checker, slot).node != GH_NO_ABS && root(checker, slot).data == 0;
}

/* Interior pointers stay in the roots. */
static bool is_storable(const gh_checker *checker, gh_slot slot) {
  gh_value value = root(checker, slot);
  return value.role == GH_ROLE_POINTER && (value.node == GH_NO_ABS || value.data == 0);
}

static uint32_t field_at(const gh_checker *checker, const gh_place *place) {
  return gh_find_field(&checker->builder, root(checker, place->slot).node, *place);
}

/* What is there, with no role if there is no such place-> An entry that is absent is nil. */
static gh_value value_at(const gh_checker *checker, const gh_place *place) {
  if (place->access == GH_ROOT)
    return root(checker, place->slot);
  if (!holds_object(checker, place->slot))
    return (gh_value){0};
  gh_node holder = root(checker, place->slot).node;
  bool keyed = checker->collector->kinds.items[record_of(checker, holder).kind].keyed;
  if (place->access == GH_KEY && !(keyed && holds_object(checker, place->index)))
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
  return is_storable(checker, op->source) && is_pointer_field(checker, &op->place);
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
  gh_node_record record = record_of(checker, node);
  return is_writable(checker, op->target) && node != GH_NO_ABS &&
         op->number <= object_bytes(checker, record.kind, record.length);
}

static bool can_push(const gh_checker *checker, const gh_op *op) {
  const gh_root_set *set = &checker->collector->root_sets.items[op->choice];
  return checker->builder.stacks[op->choice].count < set->capacity &&
         checker->builder.heights[op->choice] + strlen(set->frames[op->number]) <= set->capacity;
}

static bool can_pop(const gh_checker *checker, const gh_op *op) {
  return checker->builder.stacks[op->choice].count > 0;
}

/* The arguments are what the spec's `requires` and `ensures` take as parameters. */
static bool begin(gh_checker *checker, gh_event event, uint64_t a, uint64_t b, uint64_t c) {
  uint64_t *arguments = checker->watched.evaluation.arguments;
  arguments[0] = a;
  arguments[1] = b;
  arguments[2] = c;
  gh_begin(checker, event);
  return going(checker);
}

static bool begin_plain(gh_checker *checker, gh_event event) {
  return begin(checker, event, 0, 0, 0);
}

static void end_cycle(gh_checker *checker) {
  gh_settle_weakness(&checker->builder);
  if (!gh_has_ghost_calls(checker) || !gh_is_checked(checker))
    gh_count(checker, GH_COUNT_COLLECTIONS);
}

static uintptr_t peek_address(gh_checker *checker, gh_slot slot) {
  uintptr_t address = checker->collector->peek_root(checker->heap, slot).address;
  if (checker->collector->end_peeks)
    checker->collector->end_peeks(checker->heap);
  return address;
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
  bool sees_frees = gh_is_checked(checker) &&
                    (gh_has_ghost_calls(checker) || checker->collector->traits & GH_REPORTS_FREES);
  gh_reclaim(&checker->builder, sees_frees);
  gh_forget_unused_nodes(checker);
}

/* The node exists before the callback, which may watch a block for it, but is held only after. */
static void allocate(gh_checker *checker, const gh_op *op) {
  uint32_t length = (uint32_t)op->number;
  if (root(checker, op->target).node != GH_NO_ABS || root(checker, op->target).data != 0)
    copy_root(checker, op->target, nil_slot(checker));
  if (gh_reclaim_is_due(&checker->builder))
    reclaim_nodes(checker);
  if (!begin(checker, GH_ON_ALLOCATE, op->target, object_bytes(checker, op->choice, length), 0))
    return;
  gh_node node = gh_add_node(&checker->builder, op->choice, length);
  if (checker->collector->allocate(checker->heap, op->target, op->choice, length, node)) {
    checker->state.graph.nodes.items[node].flags |= GH_NODE_HELD;
    checker->watched.evaluation.arguments[2] = node;
    gh_set_root(&checker->builder, op->target, (gh_value){.node = node});
    if (gh_is_checked(checker))
      gh_map_newborn(checker, peek_address(checker, op->target), node);
    gh_count(checker, GH_COUNT_ALLOCATED);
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

/* A load may find that a weak field's object is dead. That is judged before the load can root it.
 */
static gh_value value_loaded(gh_checker *checker, const gh_op *op, gh_node holder, uint64_t field) {
  gh_value value = value_at(checker, &op->place);
  if (value.node == GH_NO_ABS || !checker->has_weak_fields)
    return value;
  uint32_t weak_field = (uint32_t)field - (op->place.access == GH_KEY);
  bool cleared = peek_address(checker, op->target) == 0 &&
                 gh_may_clear(&checker->state.graph, holder, weak_field);
  return cleared ? (gh_value){0} : value;
}

static void load(gh_checker *checker, const gh_op *op) {
  gh_node holder = root(checker, op->place.slot).node;
  uint64_t field = field_argument(checker, &op->place);
  if (!begin(checker, GH_ON_READ, holder, field, op->target))
    return;
  checker->collector->load(checker->heap, op->target, op->place);
  gh_set_root(&checker->builder, op->target, value_loaded(checker, op, holder, field));
  gh_end(checker, GH_ON_READ, true);
}

static bool begin_write(gh_checker *checker, const gh_place *place) {
  gh_node holder = place->access == GH_ROOT ? GH_NO_ABS : root(checker, place->slot).node;
  return begin(checker, GH_ON_WRITE, holder, field_argument(checker, place), 0);
}

static void write_field(gh_checker *checker, const gh_place *place, gh_value value) {
  gh_builder *builder = &checker->builder;
  gh_node holder = root(checker, place->slot).node;
  uint32_t field = field_at(checker, place);
  bool deletes = place->access == GH_KEY && value.node == GH_NO_ABS && value.data == 0;
  if (field == GH_NO_FIELD && deletes)
    return;
  if (field == GH_NO_FIELD)
    field = gh_add_entry(builder, holder, root(checker, place->index).node);
  gh_set_field(builder, holder, field, value);
  if (deletes)
    gh_remove_entry(builder->graph, holder, field - 1);
}

static void end_write(gh_checker *checker, const gh_place *place, gh_value value) {
  if (place->access == GH_ROOT)
    gh_set_root(&checker->builder, place->slot, value);
  else
    write_field(checker, place, value);
  gh_end(checker, GH_ON_WRITE, false);
}

static void store(gh_checker *checker, const gh_op *op) {
  const gh_collector *collector = checker->collector;
  if (!begin_write(checker, &op->place))
    return;
  gh_store_function *callback =
      op->code == GH_OP_VIA ? collector->operations.items[op->choice].store : collector->store;
  callback(checker->heap, op->place, op->source);
  end_write(checker, &op->place, root(checker, op->source));
}

static void store_data(gh_checker *checker, const gh_op *op) {
  uint64_t word = op->code == GH_OP_ADDRESS ? peek_address(checker, op->source) : op->number;
  uint8_t bytes = value_at(checker, &op->place).detail;
  if (bytes < sizeof word)
    word &= (UINT64_C(1) << 8 * bytes) - 1;
  if (!begin_write(checker, &op->place))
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

static void act(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->operations.items[op->choice].act(checker->heap);
  gh_end(checker, GH_ON_OTHER, false);
}

/* Takes up to `most` steps and checks the result. A spec's contracts are for single steps. */
static uint64_t take_stride(gh_checker *checker, uint64_t most, bool *ended) {
  gh_event event = most == 1 ? GH_ON_STEP : GH_ON_OTHER;
  uint64_t taken = 0;
  *ended = !begin_plain(checker, event);
  for (; taken < most && !*ended && going(checker); taken++) {
    checker->log->progress++;
    checker->log->tally.counts[GH_COUNT_PASSED_OVER] += taken > 0;
    *ended = checker->collector->step(checker->heap);
  }
  gh_end(checker, event, !*ended);
  if (*ended)
    end_cycle(checker);
  return taken;
}

/* Each step is checked until the operation's effort is spent. After that the strides double. How
 * long a cycle may take is the collector's affair, so `finish` gives up without a finding. */
static void step(gh_checker *checker, const gh_op *op) {
  bool finishing = op->code == GH_OP_FINISH;
  uint64_t left = finishing ? 10000 + 100 * (uint64_t)checker->state.graph.nodes.count : op->number;
  bool ended = false;
  for (uint64_t stride = 1; left > 0 && going(checker) && !(finishing && ended);) {
    stride = gh_has_effort_left(checker) ? 1 : GH_MIN(2 * stride, left);
    left -= take_stride(checker, stride, &ended);
  }
}

/* May-live is marked first, since what a collection clears was may-live when it began. */
static void collect(gh_checker *checker, const gh_op *op) {
  (void)op;
  const uint64_t *freed = &checker->log->tally.counts[GH_COUNT_FREED];
  if (!begin_plain(checker, GH_ON_COLLECT))
    return;
  checker->state.graph.current_marks = 0;
  if (gh_is_checked(checker))
    gh_mark_live(&checker->state.graph, GH_NODE_MAY_LIVE);
  uint64_t freed_before;
  do {
    freed_before = *freed;
    checker->collector->collect(checker->heap);
  } while (checker->collector->traits & GH_GRADUAL && *freed != freed_before && going(checker));
  gh_end(checker, GH_ON_COLLECT, false);
  end_cycle(checker);
}

static const struct {
  bool (*applies)(const gh_checker *checker, const gh_op *op);
  void (*perform)(gh_checker *checker, const gh_op *op);
} meanings[GH_OPCODE_COUNT] = {
    [GH_OP_COLLECT] = {always, collect},
    [GH_OP_STEP] = {always, step},
    [GH_OP_FINISH] = {always, step},
    [GH_OP_COPY] = {can_copy, copy},
    [GH_OP_NEW] = {can_set_target, allocate},
    [GH_OP_STORE] = {can_store, store},
    [GH_OP_LOAD] = {can_load, load},
    [GH_OP_VIA] = {can_store_via, store},
    [GH_OP_ACT] = {always, act},
    [GH_OP_DATA] = {can_store_data, store_data},
    [GH_OP_ADDRESS] = {can_store_address, store_data},
    [GH_OP_OFFSET] = {can_offset, offset},
    [GH_OP_OUTSIDE] = {can_set_target, point_outside},
    [GH_OP_PUSH] = {can_push, push},
    [GH_OP_POP] = {can_pop, pop},
    [GH_OP_CHAIN] = {gh_can_build, gh_build},
    [GH_OP_TREE] = {gh_can_build, gh_build},
    [GH_OP_FILL_TREE] = {gh_can_fill, gh_fill},
    [GH_OP_FILL_RANDOM] = {gh_can_fill, gh_fill},
};

bool gh_checker_applies(const gh_checker *checker, const gh_op *op) {
  return meanings[op->code].applies(checker, op);
}

void gh_perform_part(gh_checker *checker, gh_op op) {
  if (going(checker))
    meanings[op.code].perform(checker, &op);
}

void gh_checker_perform(gh_checker *checker, const gh_op *op) {
  checker->pace.effort = 0;
  if (checker->pace.has_passes)
    checker->pace = (gh_pace){0};
  gh_count(checker, GH_COUNT_OPERATIONS);
  checker->log->tally.operations[op->code]++;
  meanings[op->code].perform(checker, op);
}
