/* A checker's life, and each heap's within it. */
#include "internal.h"

#include "../ghost/liveness.h"
#include "../ghost/region.h"
#include "../index/store.h"

#include <stdlib.h>

gh_checker *gh_checker_create(const gh_collector *collector, const gh_spec *spec,
                              gh_checker_options options, gh_log *log) {
  gh_checker *checker = gh_allocate(1, sizeof *checker);
  checker->collector = collector;
  checker->spec = spec;
  checker->options = options;
  checker->log = log;
  gh_builder_init(&checker->builder, &checker->state.graph, collector, options.register_count);
  checker->host.register_count = options.register_count;
  gh_lend_services(&checker->host);
  gh_accept_ghost_calls(&checker->host, gh_has_ghost_calls(checker) && gh_is_checked(checker));
  gh_prepare_evaluation(checker);
  gh_indexing_init(&checker->watched.evaluation.indexing);
  gh_tracker_init(&checker->watched, spec, &checker->state);
  checker->journal = (gh_journal){.state = &checker->state,
                                  .mirror = &checker->at_start,
                                  .mirrored = GH_USES_MEMORY,
                                  .tracker = &checker->watched.tracker,
                                  .builder = &checker->builder,
                                  .hooks = options.stores};
  gh_schedule_clauses(checker);
  return checker;
}

void gh_checker_free(gh_checker *checker) {
  gh_schedule_free(checker);
  gh_indexing_free(&checker->watched.evaluation.indexing);
  gh_journal_free(&checker->journal);
  gh_tracker_free(&checker->watched.tracker);
  gh_snapshot_free(&checker->at_start);
  gh_snapshot_free(&checker->at_checkpoint);
  gh_surveyor_free(&checker->surveyor);
  gh_allocator_free(&checker->allocator);
  gh_region_free(&checker->placed);
  gh_builder_free(&checker->builder);
  gh_state_free(&checker->state);
  free(checker);
}

static void reset(gh_checker *checker) {
  gh_state *state = &checker->state;
  checker->rechecks = false;
  checker->log->must_repeat = false;
  gh_follow_hooks(&checker->journal, false);
  gh_note_upheaval(&checker->journal);
  gh_builder_reset(&checker->builder);
  gh_allocator_reset(&checker->allocator);
  gh_region_clear(&state->to_abs);
  gh_region_clear(&state->r2);
  gh_region_clear(&checker->placed);
  state->tracing = false;
  state->cycle = 0;
  state->memory_count = 0;
  checker->checkpoints_passed = 0;
  checker->pace = (gh_pace){0};
  checker->log->status = GH_HELD;
  checker->log->progress++;
}

void gh_checker_start(gh_checker *checker, const uint64_t *settings, uint32_t fault, bool explain) {
  reset(checker);
  checker->host.settings = settings;
  checker->host.fault = fault;
  checker->explain = explain;
  checker->outside_operations = true;
  gh_begin(checker, GH_ON_INITIALIZE);
  checker->heap = checker->collector->open(&checker->host);
  if (!checker->heap)
    gh_report_broken(checker, "open returned NULL");
  gh_bind_exports(checker);
  gh_end(checker, GH_ON_INITIALIZE, false);
  checker->outside_operations = false;
}

/* Objects that end with their heap were not collected, so they do not count as freed. */
void gh_checker_finish(gh_checker *checker) {
  const gh_block *damaged;
  gh_journal *journal = &checker->journal;
  journal->blind |=
      journal->hooks && checker->incremental && gh_find_stray_write(&checker->allocator, &damaged);
  gh_settle_hooks(checker);
  if (!checker->collector->close)
    return;
  uint64_t freed = checker->log->tally.counts[GH_COUNT_FREED];
  checker->log->progress++;
  checker->outside_operations = true;
  checker->collector->close(checker->heap);
  checker->log->tally.counts[GH_COUNT_FREED] = freed;
  if (gh_is_checked(checker))
    gh_audit_lent_memory(checker);
}

uint64_t gh_checker_count_live(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  uint64_t count = 0;
  checker->log->evaluating = true;
  gh_mark_live(graph, GH_NODE_MUST_LIVE);
  GH_EACH (node, graph->nodes)
    count += (node->flags & GH_NODE_MUST_LIVE) != 0;
  checker->log->evaluating = false;
  return count;
}

const gh_state *gh_checker_state(const gh_checker *checker) {
  return &checker->state;
}
