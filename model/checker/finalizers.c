/* Finalizers: attaching one, what it does when it runs, and when it is due to. endings.gcspec
 * judges by the flags that this keeps. */
#include "operands.h"

#include "../ghost/liveness.h"

#include <string.h>

enum {
  OF_ONE_FINALIZER =
      GH_NODE_FINALIZABLE | GH_NODE_CANCELLED | GH_NODE_ELIGIBLE | GH_NODE_DUE | GH_NODE_IN_BATCH,
};

static bool finalizes_again(const gh_checker *checker) {
  return checker->collector->traits & GH_FINALIZES_AGAIN;
}

bool gh_can_attach(const gh_checker *checker, const gh_op *op) {
  uint16_t flags = record_of(checker, root(checker, op->source).node)->flags;
  if (!holds_object(checker, op->source) || kind_in(checker, op->source)->unfinalizable)
    return false;
  if (checker->collector->traits & GH_FINALIZES_ONCE)
    return !(flags & (GH_NODE_FINALIZABLE | GH_NODE_FINALIZED));
  return !(flags & GH_NODE_FINALIZABLE) || flags & GH_NODE_CANCELLED;
}

static void enrol(gh_checker *checker, gh_node node, gh_op deed, uint16_t flags) {
  record_of(checker, node)->flags |= GH_NODE_FINALIZABLE | flags;
  GH_PUSH(checker->state.graph.finalizable, node);
  GH_PUSH(checker->deeds, deed);
  gh_forget_marks(&checker->state.graph);
}

/* One that was cancelled may still be waiting its turn, so the new one may run at any time. Where
 * finalizers stay, the new one is no surer to run than the old. */
void gh_attach(gh_checker *checker, const gh_op *op) {
  gh_graph *graph = &checker->state.graph;
  gh_node node = root(checker, op->source).node;
  if (graph->finalizable.count == GH_MAX_FINALIZERS)
    gh_report_broken(checker, "at most %d objects can have a finalizer at once", GH_MAX_FINALIZERS);
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->attach_finalizer(checker->heap, op->source, node);
  if (!checker->error) {
    bool replaces = record_of(checker, node)->flags & GH_NODE_FINALIZABLE;
    if (replaces)
      gh_detach_finalizer(checker, node);
    uint16_t inherited = GH_NODE_ELIGIBLE | (finalizes_again(checker) ? GH_NODE_CANCELLED : 0);
    enrol(checker, node, *op, replaces ? inherited : 0);
  }
  gh_end(checker, GH_ON_OTHER, false);
}

void gh_drain(gh_checker *checker, const gh_op *op) {
  (void)op;
  if (!begin_plain(checker, GH_ON_DRAIN))
    return;
  checker->collector->drain(checker->heap);
  gh_end(checker, GH_ON_DRAIN, false);
}

/* A finalizer that waits keeps what its object leads to. Any may be waiting for a drain, or since a
 * collection that was left unfinished or was an emergency. */
static void mark_what_may_wait(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  gh_mark_held_back(graph, false,
                    graph->rules.topological || graph->rules.drains || !checker->calm);
}

/* A runtime may ask again and again, with nothing changed since it was last judged. */
void gh_excuse_finalizers(gh_checker *checker) {
  if (checker->state.graph.finalizable.count == 0 || !gh_is_checked(checker) ||
      (checker->anticipated && checker->excused))
    return;
  gh_begin_judging(checker);
  gh_note_lapses(checker);
  gh_end_judging(checker);
  GH_EACH (node, checker->state.graph.finalizable)
    if (record_of(checker, *node)->flags & GH_NODE_ELIGIBLE)
      gh_cancel_finalizer(&checker->state.graph, *node);
  checker->excused = true;
}

/* An object that has been finalized, and that the mutator can get at, has its finalizer back. That
 * does nothing this time. It need not run, since the collector may not notice the rescue. */
static void note_rescues(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  uint16_t flags = GH_NODE_CANCELLED | (checker->outside_operations ? GH_NODE_ELIGIBLE : 0);
  uint16_t rescued = GH_NODE_HELD | GH_NODE_FINALIZED | GH_NODE_REFERENCED;
  gh_begin_judging(checker);
  gh_mark_obtainable(graph);
  gh_end_judging(checker);
  for (gh_node node = 1; node < graph->nodes.count; node++)
    if ((record_of(checker, node)->flags & (rescued | GH_NODE_FINALIZABLE)) == rescued)
      enrol(checker, node, (gh_op){.code = GH_OP_FINALIZE}, flags);
}

/* A full collection notices every rescue. */
static void confirm_rescues(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  gh_mark_live(graph, GH_NODE_MUST_LIVE);
  GH_EACH (node, graph->finalizable)
    if (record_of(checker, *node)->flags & GH_NODE_MUST_LIVE)
      record_of(checker, *node)->flags &= (uint16_t)~GH_NODE_CANCELLED;
}

/* One that is eligible already may have been found by an earlier collection. */
void gh_note_what_is_due(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  if (graph->finalizable.count == 0)
    return;
  if (finalizes_again(checker))
    confirm_rescues(checker);
  mark_what_may_wait(checker);
  GH_EACH (node, graph->finalizable) {
    uint16_t *flags = &record_of(checker, *node)->flags;
    bool is_fresh = checker->calm && !(*flags & (GH_NODE_ELIGIBLE | GH_NODE_DUE));
    if (!(*flags & (GH_NODE_HELD_BACK | GH_NODE_CANCELLED)))
      *flags |= GH_NODE_DUE | (is_fresh ? GH_NODE_IN_BATCH : 0);
  }
  if (graph->rules.in_reverse)
    gh_note_lapses(checker);
}

/* The collection may not have got to what a revived object leads to. */
static void revive(gh_checker *checker, gh_node node, gh_slot target) {
  gh_graph *graph = &checker->state.graph;
  gh_perform_part(checker, (gh_op){GH_OP_COPY, .target = target, .source = nil_slot(checker)});
  checker->collector->revive(checker->heap, target);
  gh_set_root(&checker->builder, target, (gh_value){.node = node});
  mark_what_may_wait(checker);
  GH_EACH (other, graph->finalizable)
    if (record_of(checker, *other)->flags & GH_NODE_HELD_BACK)
      record_of(checker, *other)->flags &= (uint16_t)~GH_NODE_DUE;
}

/* A root that the interrupted operation names is left alone, as either could come first. */
static void do_deed(gh_checker *checker, gh_node node, gh_op deed) {
  if (deed.code == GH_OP_FINALIZE_COLLECT) {
    checker->collector->collect(checker->heap);
  } else if (!is_writable(checker, deed.target) || gh_is_in_use(checker, deed.target)) {
    return;
  } else if (deed.code == GH_OP_FINALIZE_REVIVE) {
    revive(checker, node, deed.target);
  } else {
    deed.code = deed.code == GH_OP_FINALIZE_NEW ? GH_OP_NEW : GH_OP_COPY;
    deed.source = nil_slot(checker);
    gh_perform_part(checker, deed);
  }
}

/* The state is checked when the interrupted operation ends. */
static void interrupt_with(gh_checker *checker, gh_node node, gh_op deed) {
  uint64_t arguments[GH_MAX_ARGUMENTS];
  bool deferring = checker->pace.deferring;
  gh_error_kind error = checker->error;
  memcpy(arguments, checker->watched.evaluation.arguments, sizeof arguments);
  checker->pace.deferring = true;
  checker->error = 0;
  checker->calm = false;
  checker->finalizers_running++;
  do_deed(checker, node, deed);
  checker->finalizers_running--;
  checker->error = error;
  checker->pace.deferring = deferring;
  checker->anticipated = false;
  memcpy(checker->watched.evaluation.arguments, arguments, sizeof arguments);
}

gh_op gh_detach_finalizer(gh_checker *checker, gh_node node) {
  gh_graph *graph = &checker->state.graph;
  size_t place = 0;
  while (place < graph->finalizable.count && graph->finalizable.items[place] != node)
    place++;
  if (place == graph->finalizable.count)
    return (gh_op){.code = GH_OP_FINALIZE};
  gh_op deed = checker->deeds.items[place];
  GH_REMOVE(graph->finalizable, place);
  GH_REMOVE(checker->deeds, place);
  record_of(checker, node)->flags &= (uint16_t)~OF_ONE_FINALIZER;

  graph->current_marks &= (uint16_t)~GH_NODE_MUST_KEEP;
  return deed;
}

void gh_finalize(gh_host *host, gh_node identity) {
  gh_checker *checker = gh_checker_of(host);
  if (!checker->heap)
    return;
  if (gh_is_checked(checker)) {
    gh_begin_judging(checker);
    gh_note_lapses(checker);
    gh_end_judging(checker);
    gh_pass_event(checker, GH_ON_FINALIZE, identity, 0);
  }
  if (identity < checker->state.graph.nodes.count)
    record_of(checker, identity)->flags |= GH_NODE_FINALIZED;
  gh_op deed = gh_detach_finalizer(checker, identity);
  gh_count(checker, GH_COUNT_FINALIZED);
  gh_give_notice(checker, GH_FINALIZER_BEGINS, identity);
  if (deed.code != GH_OP_FINALIZE && gh_is_going(checker))
    interrupt_with(checker, identity, deed);
  if (finalizes_again(checker) && gh_is_checked(checker))
    note_rescues(checker);
}
