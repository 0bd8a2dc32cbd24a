/* Liveness as it is inside a callback, and what the model remembers of it.
 *
 * AbsMem changes only once a callback has returned, yet a store can free what it overwrites, clear
 * the weak fields that led there and run finalizers before it does. So those events are judged
 * as if the operations under way had been done.
 *
 * Being dead is not for ever: a finalizer, a weak load or a change of weakness can revive a node.
 * What the collector decided meanwhile stays legal, so each of those first notes who is dead. */
#include "operands.h"

#include "../ghost/liveness.h"

/* What an operation surely puts in its target. A weak field may yet be found cleared. */
static gh_node incoming(const gh_checker *checker, const gh_op *op) {
  if (op->code == GH_OP_COPY || op->code == GH_OP_OFFSET)
    return root(checker, op->source).node;
  if (op->code != GH_OP_LOAD)
    return GH_NO_ABS;
  gh_node holder = root(checker, op->place.slot).node;
  uint32_t field = gh_find_field(&checker->builder, holder, op->place);
  if (field == GH_NO_FIELD)
    return GH_NO_ABS;
  const gh_value *value = &gh_graph_fields(&checker->state.graph, holder)[field];
  return gh_is_strong(value, record_of(checker, holder)->weak_at_times) ? value->node : GH_NO_ABS;
}

/* What a store puts in a field stays in its source root, so the field can be left nil. */
static void anticipate(gh_checker *checker, const gh_op *op) {
  gh_node node = incoming(checker, op);
  gh_values doomed = gh_overwritten_by(checker, op);
  GH_EACH (value, doomed) {
    GH_PUSH(checker->asides, (gh_aside){value, value->node});
    value->node = node;
  }
}

/* What was may-live before the event can survive the operation. */
void gh_begin_judging(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  checker->log->evaluating = true;
  checker->state.interruptions++;
  gh_note_upheaval(&checker->journal);
  gh_mark_live(graph, GH_NODE_MAY_LIVE);
  graph->frozen_marks = GH_NODE_MAY_LIVE;
  for (const gh_activity *activity = checker->activity; activity; activity = activity->outer)
    anticipate(checker, activity->op);
  if (!checker->anticipated)
    gh_forget_marks(graph);
  checker->anticipated = true;
  checker->excused = false;
}

void gh_end_judging(gh_checker *checker) {
  while (checker->asides.count > 0) {
    gh_aside aside = checker->asides.items[--checker->asides.count];
    aside.place->node = aside.node;
  }
  checker->log->evaluating = false;
}

/* Without ghost calls, a field that was cleared may not be seen until its target lives again. */
static void note_clearable_fields(gh_graph *graph, gh_node node) {
  gh_value *fields = gh_graph_fields(graph, node);
  const gh_node_record *record = &graph->nodes.items[node];
  for (uint32_t field = 0; field < record->field_count; field++) {
    uint8_t role = fields[field].role;
    bool may_be_weak = record->weak_at_times ? role != GH_ROLE_VALUE : role == GH_ROLE_WEAK_EDGE;
    if (may_be_weak && gh_may_clear(graph, node, field))
      fields[field].history |= GH_VALUE_WAS_CLEARABLE;
  }
}

void gh_note_lapses(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  if (graph->finalizable.count == 0 || !gh_is_checked(checker))
    return;
  gh_mark_held_back(graph, true, graph->rules.topological);
  GH_EACH (node, graph->finalizable)
    if (!(record_of(checker, *node)->flags & GH_NODE_HELD_BACK))
      record_of(checker, *node)->flags |= GH_NODE_ELIGIBLE;
  gh_mark_live(graph, GH_NODE_MUST_LIVE);
  for (gh_node node = 1; node < graph->nodes.count; node++) {
    uint16_t flags = record_of(checker, node)->flags;
    if (flags & GH_NODE_HELD && !(flags & GH_NODE_MUST_LIVE))
      record_of(checker, node)->flags |= GH_NODE_LAPSED;
    if (flags & GH_NODE_HELD && !gh_has_ghost_calls(checker))
      note_clearable_fields(graph, node);
  }
}
