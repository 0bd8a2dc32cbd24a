/* Which clauses can be evaluated for a collector, and when each of them is. */
#include "internal.h"

#include <ghostheap/spec.h>

#include <stdlib.h>
#include <string.h>

static size_t find_checkpoint(const gh_collector *collector, const char *name) {
  size_t index = 0;
  while (index < collector->checkpoints.count &&
         strcmp(collector->checkpoints.items[index], name) != 0)
    index++;
  return index;
}

static bool knows_checkpoint(const gh_collector *collector, const gh_site *site, gh_error *error) {
  if (find_checkpoint(collector, site->text) < collector->checkpoints.count)
    return true;
  gh_guess guess = {.wrong = site->text};
  GH_EACH (name, collector->checkpoints)
    gh_guess_offer(&guess, *name);
  for (size_t event = 0; event < GH_EVENT_COUNT; event++)
    gh_guess_offer(&guess, gh_event_names[event]);
  gh_guess_offer(&guess, "operations");
  gh_guess_offer(&guess, "checkpoints");
  return gh_fail_at_site(error, site, "%s has no checkpoint '%s'%s", collector->name, site->text,
                         gh_guess_hint(&guess));
}

bool gh_spec_suits(const gh_spec *spec, const gh_collector *collector, gh_error *error) {
  for (const gh_clause *clause = spec->clauses; clause < spec->clauses + spec->clause_count;
       clause++)
    for (uint32_t i = 0; i < clause->checkpoint_count; i++)
      if (!knows_checkpoint(collector, &spec->sites[clause->first_checkpoint + i], error))
        return false;
  return true;
}

static bool is_only_on(const gh_clause *clause, uint32_t events) {
  return clause->events != 0 && !(clause->events & ~events);
}

const char *gh_missing_feature(const gh_clause *clause, const gh_collector *collector) {
  bool on_finalizers = is_only_on(clause, 1U << GH_ON_FINALIZE | 1U << GH_ON_DRAIN);
  if ((clause->uses & GH_USES_FINALIZERS || on_finalizers) && !collector->attach_finalizer)
    return "needs finalizers";
  if (is_only_on(clause, 1U << GH_ON_SHUTDOWN) && !collector->shutdown)
    return "needs a shutdown";
  if (clause->uses & GH_USES_WALK && !collector->set_pinned && !collector->set_hazard)
    return "needs pins or hazards";
  return NULL;
}

const char *gh_clause_obstacle(const gh_clause *clause, const gh_collector *collector,
                               gh_depth depth) {
  bool ghost_calls = depth == GH_DEPTH_GHOST;
  if (gh_missing_feature(clause, collector))
    return gh_missing_feature(clause, collector);
  if (clause->undefined_observer)
    return clause->undefined_observer;
  if (clause->uses & GH_USES_WALK && ghost_calls)
    return "with ghost calls, it is for the relocation contract to say";
  if (clause->uses & GH_USES_MEMORY && depth == GH_DEPTH_GRAPH)
    return "needs exported memory";
  if ((clause->events == 0 || clause->uses & GH_USES_GHOST_CALLS) && !ghost_calls)
    return "needs ghost calls";
  if (clause->uses & GH_USES_COLORS && !collector->peek_color)
    return "needs colours";
  if (clause->uses & GH_USES_TRACING && !ghost_calls && !collector->peek_color)
    return "needs colours or ghost calls";
  if (clause->uses & GH_USES_FREES && !ghost_calls && !(collector->traits & GH_REPORTS_FREES))
    return "needs to see frees";
  if (clause->uses & GH_USES_PRECISION && collector->traits & GH_CONSERVATIVE)
    return "a conservative collector may keep garbage";
  return NULL;
}

static void add_to(gh_moment *moment, gh_duty duty) {
  GH_PUSH(moment->duties, duty);
  moment->uses |= duty.clause->uses;
  moment->old_uses |= duty.clause->old_uses;
}

static bool is_tied_to(const gh_checker *checker, const gh_clause *clause, size_t checkpoint) {
  const gh_site *names = &checker->spec->sites[clause->first_checkpoint];
  for (uint32_t i = 0; i < clause->checkpoint_count; i++)
    if (find_checkpoint(checker->collector, names[i].text) == checkpoint)
      return true;
  return clause->at_every_checkpoint;
}

static void schedule(gh_checker *checker, gh_duty duty) {
  const gh_clause *clause = duty.clause;
  gh_moment *moments = clause->kind == GH_REQUIRES ? checker->before : checker->after;
  for (size_t event = 0; event < GH_EVENT_COUNT; event++)
    if (clause->events >> event & 1)
      add_to(&moments[event], duty);
  for (size_t i = 0; i < checker->collector->checkpoints.count; i++) {
    if (is_tied_to(checker, clause, i)) {
      add_to(&checker->checkpoints[i], duty);
      checker->unforeseen_old_uses |= clause->old_uses;
    }
  }
  if (clause->events >> GH_ON_FAIL & 1)
    checker->unforeseen_old_uses |= clause->old_uses;
  if (clause->kind == GH_INVARIANT)
    checker->invariants_old_uses |= clause->old_uses;
  checker->journal.mirrored |= clause->old_uses & (GH_USES_TO_ABS | GH_USES_R2);
  checker->always_surveys |= (clause->uses & GH_USES_SURVEY) != 0;
}

void gh_schedule_clauses(gh_checker *checker) {
  checker->always_surveys = !gh_has_ghost_calls(checker);
  gh_standing *standings = checker->watched.tracker.clauses;
  for (size_t i = 0; i < checker->spec->clause_count && gh_is_checked(checker); i++) {
    const gh_clause *clause = &checker->spec->clauses[i];
    if (!gh_clause_obstacle(clause, checker->collector, checker->options.depth))
      schedule(checker, (gh_duty){clause, &standings[i], &checker->log->tally.evaluations[i]});
  }
  checker->incremental =
      checker->options.checking == GH_CHECK_INCREMENTAL && !checker->always_surveys;
}

void gh_schedule_free(gh_checker *checker) {
  for (size_t event = 0; event < GH_EVENT_COUNT; event++) {
    free(checker->before[event].duties.items);
    free(checker->after[event].duties.items);
  }
  for (size_t i = 0; i < GH_MAX_DECLARED; i++)
    free(checker->checkpoints[i].duties.items);
}

const gh_site *gh_clause_site(const gh_spec *spec, size_t clause) {
  return &spec->sites[spec->clauses[clause].site];
}
