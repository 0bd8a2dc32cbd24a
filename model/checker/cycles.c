/* The operations that make the collector work. */
#include "operands.h"

#include "../ghost/liveness.h"

void gh_act(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->operations.items[op->choice].act(checker->heap);
  gh_end(checker, GH_ON_OTHER, false);
}

/* An object that becomes strong again may revive what it holds. */
static void end_cycle(gh_checker *checker) {
  if (checker->builder.lagging.count > 0)
    gh_note_lapses(checker);
  gh_settle_weakness(&checker->builder);
  if (!gh_has_ghost_calls(checker) || !gh_is_checked(checker))
    gh_count(checker, GH_COUNT_COLLECTIONS);
}

/* Takes up to `most` steps and checks the result. A spec's contracts are for single steps. */
static uint64_t take_stride(gh_checker *checker, uint64_t most, bool *ended) {
  gh_event event = most == 1 ? GH_ON_STEP : GH_ON_OTHER;
  uint64_t taken = 0;
  *ended = !begin_plain(checker, event);
  for (; taken < most && !*ended && gh_is_going(checker); taken++) {
    checker->log->progress++;
    if (taken > 0) {
      gh_count(checker, GH_COUNT_PASSED_OVER);
      gh_give_notice(checker, GH_CALLBACK_ENDS, GH_ON_STEP);
    }
    if (most > 1)
      gh_give_notice(checker, GH_CALLBACK_BEGINS, GH_ON_STEP);
    *ended = checker->collector->step(checker->heap);
  }
  gh_end(checker, event, !*ended);
  if (*ended)
    end_cycle(checker);
  return taken;
}

/* Each step is checked until the operation's effort is spent. After that the strides double. How
 * long a cycle may take is the collector's affair, so `finish` gives up without a finding. */
void gh_step(gh_checker *checker, const gh_op *op) {
  bool finishing = op->code == GH_OP_FINISH;
  uint64_t left = finishing ? 10000 + 100 * (uint64_t)checker->state.graph.nodes.count : op->number;
  bool ended = false;
  for (uint64_t stride = 1; left > 0 && gh_is_going(checker) && !(finishing && ended);) {
    stride = gh_has_effort_left(checker) ? 1 : GH_MIN(2 * stride, left);
    left -= take_stride(checker, stride, &ended);
  }
}

static uint64_t work_done(const gh_checker *checker) {
  const uint64_t *counts = checker->log->tally.counts;
  return counts[GH_COUNT_FREED] + counts[GH_COUNT_FINALIZED] + counts[GH_COUNT_CLEARED];
}

/* What survives must have been may-live when the collection began. */
static void collect_once(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  graph->current_marks = graph->frozen_marks = 0;
  if (gh_is_checked(checker)) {
    checker->log->evaluating = true;
    gh_mark_live(graph, GH_NODE_MAY_LIVE);
    gh_note_what_is_due(checker);
    checker->log->evaluating = false;
  }
  checker->calm = true;
  checker->collector->collect(checker->heap);
}

static void count_retention(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  gh_mark_live(graph, GH_NODE_MAY_LIVE);
  GH_EACH (node, graph->nodes)
    if (node->flags & GH_NODE_HELD && !(node->flags & GH_NODE_MAY_LIVE))
      gh_count(checker, GH_COUNT_RETAINED);
}

void gh_collect(gh_checker *checker, const gh_op *op) {
  (void)op;
  gh_note_holdings(checker);
  checker->state.relocation.at_safepoint = true;
  if (!begin_plain(checker, GH_ON_COLLECT))
    return;
  bool repeats = checker->collector->traits & GH_GRADUAL;
  uint64_t before;
  do {
    before = work_done(checker);
    collect_once(checker);
  } while (repeats && work_done(checker) != before && gh_is_going(checker));
  if (checker->collector->traits & GH_CONSERVATIVE && gh_checker_sees_frees(checker))
    count_retention(checker);
  gh_end(checker, GH_ON_COLLECT, false);
  checker->state.relocation.at_safepoint = false;
  gh_credit_surfaces(checker, true);
  end_cycle(checker);
}
