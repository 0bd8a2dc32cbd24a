/* Liveness as it is inside a callback, and what the model remembers of it.
 *
 * AbsMem changes only once a callback has returned, yet a store can free what it overwrites, clear
 * the weak fields that led there and run finalizers before it does. So those events are judged
 * without the pointers that the operations under way are to overwrite.
 *
 * Being dead is not for ever: a finalizer, a weak load or a change of weakness can revive a node.
 * What the collector decided meanwhile stays legal, so each of those first notes who is dead. */
#include "operands.h"

#include "../ghost/liveness.h"

static void set_aside(gh_checker *checker, gh_values doomed) {
  GH_EACH (value, doomed) {
    GH_PUSH(checker->asides, (gh_aside){value, value->node});
    value->node = GH_NO_ABS;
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
    set_aside(checker, gh_overwritten_by(checker, activity->op));
  if (!checker->anticipated)
    gh_forget_marks(graph);
  checker->anticipated = true;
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
  for (uint32_t field = 0; field < graph->nodes.items[node].field_count; field++)
    if (fields[field].role != GH_ROLE_VALUE && gh_may_clear(graph, node, field))
      fields[field].history |= GH_VALUE_WAS_CLEARABLE;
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
    if (!gh_has_ghost_calls(checker))
      note_clearable_fields(graph, node);
  }
}
