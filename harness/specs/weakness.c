/* A spec is too weak if it lets a planted fault by, or accepts damage that goes on to do harm. */
#include "check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* For a fault that no series shows. */
enum { DEEP_FACTOR = 30, MOST_SIGHTINGS = 20 };

#define TOO_WEAK "too weak"

typedef struct quarry {
  audit *audit;
  uint32_t number;
  const gh_fault *fault;
  bool is_caught;
  size_t sightings;
  finding *other; /* the first failure of an invariant that the fault does not declare */
} quarry;

static series traces_of(const quarry *self) {
  bench *on = &self->audit->bench;
  return rationed(self->audit->inquiry, with_fault(&on->stock, self->number),
                  4 * on->plugin->collector->faults.count);
}

static bool is_declared(void *context, const job *failed) {
  return gh_fault_declares(((quarry *)context)->fault, failed->log.failure.invariant);
}

static bool fails_under(quarry *self, referee *judge, goal wanted) {
  series traces = traces_of(self);
  return judge->subject.spec && ever_fails(judge, &traces, wanted);
}

/* Where a flaw is reported if no clause is to blame for it. */
static const char *whole_file(const user *reader) {
  return gh_is_folder(reader->file) && reader->root ? reader->root : reader->file;
}

static void report_fault(const quarry *self, flaw found, bool escapes, const char *reason) {
  const char *collector = self->audit->bench.plugin->collector->name;
  json_t *entry =
      report_flaw(self->audit->inquiry, found, "the fault %s of %s %s; %s", self->fault->name,
                  collector, escapes ? "escapes" : "is caught only later", reason);
  json_object_update_new(entry,
                         json_pack("{ss sb}", "fault", self->fault->name, "escapes", escapes));
}

/* The evidence is of the baseline, which names the clause that has been lost. */
static bool has_fallen_behind(quarry *self) {
  audit *owner = self->audit;
  series traces = traces_of(self);
  finding *lead = owner->bench.baseline
                      ? pursue(&owner->before, &traces, sooner_than(&owner->edited.referee))
                      : NULL;
  if (lead)
    report_fault(self, flaw_from(TOO_WEAK, &owner->bench, lead),
                 !fails_under(self, &owner->edited.referee, (goal){0}),
                 "before the change, this clause caught it here");
  return lead != NULL;
}

static bool take_sighting(void *context, finding *sighting) {
  quarry *self = context;
  self->is_caught = gh_fault_declares(self->fault, sighting->failure.invariant);
  if (self->other)
    finding_free(sighting);
  else
    self->other = sighting;
  return !self->is_caught && ++self->sightings < MOST_SIGHTINGS;
}

static bool seek_declared(quarry *self, gh_error *error) {
  audit *owner = self->audit;
  goal declared = {is_declared, self};
  if (fails_under(self, &owner->before, declared) ||
      fails_under(self, &owner->edited.referee, declared))
    return true;
  search_plan plan = {.ops = GH_MIN(owner->inquiry->ops, UINT32_MAX) * DEEP_FACTOR,
                      .seconds = owner->inquiry->overtime,
                      .on_failure = take_sighting,
                      .context = self};
  bool is_usable = search_edited(owner, plan, self->number, 2, error);
  if (is_usable && !self->is_caught && !was_interrupted()) {
    char *reason = gh_format("%s should catch it", self->fault->invariants[0]);
    flaw found = {TOO_WEAK, &owner->bench, self->fault->invariants[0], whole_file(owner->user),
                  0,        self->other};
    if (self->other)
      investigate(self->other);
    report_fault(self, found, !self->other, reason);
    free(reason);
  } else if (self->other) {
    finding_free(self->other);
  }
  return is_usable;
}

bool seek_escapes(audit *self, gh_error *error) {
  const gh_collector *collector = self->bench.plugin->collector;
  for (uint32_t i = 0; i < collector->faults.count; i++) {
    quarry each = {self, i, &collector->faults.items[i]};
    if (!has_fallen_behind(&each) && !seek_declared(&each, error))
      return false;
  }
  return true;
}

/* Runs a trace as far as its damage. NULL if it has none. */
static const job *run_through_damage(referee *judge, const trace *damaged) {
  trace start = *damaged;
  start.ops.count = ops_through_damage(damaged);
  return start.ops.count > 0 ? referee_run(judge, &start) : NULL;
}

static bool accepts(audit *self, const trace *damaged) {
  const job *run = run_through_damage(&self->edited.referee, damaged);
  return run && run->log.status == GH_HELD && !self->edited.referee.gave_up &&
         self->bench.victim->wound->is_made;
}

static bool is_harmless_when_whole(audit *self, trace *damaged) {
  size_t place = ops_through_damage(damaged) - 1;
  GH_REMOVE(damaged->ops, place);
  return referee_run(&self->control, damaged)->log.status == GH_HELD;
}

static bool follows_accepted_damage(void *context, const job *harmed) {
  audit *self = context;
  trace damaged = {0};
  copy_performed(&damaged, harmed);
  trace whole = {0};
  trace_assign(&whole, &damaged);
  bool follows = ops_through_damage(&damaged) > 0 && is_harmless_when_whole(self, &whole) &&
                 accepts(self, &damaged);
  trace_free(&whole);
  trace_free(&damaged);
  return follows;
}

static void report_damage(audit *self, finding *harm) {
  const job *earlier =
      self->bench.baseline ? run_through_damage(&self->before, &harm->trace) : NULL;
  flaw found = {TOO_WEAK, &self->bench, NULL, whole_file(self->user), 0, harm};
  if (earlier && broke_a_clause(earlier)) {
    found.invariant = earlier->log.failure.invariant;
    found.file = earlier->log.failure.file;
    found.line = earlier->log.failure.line;
  }
  report_flaw(self->inquiry, found, "the spec accepts damage to '%s' of %s, which then does harm%s",
              self->bench.victim->wound->memory, self->bench.plugin->collector->name,
              found.line ? "; before the change, this clause refused it" : "");
}

static bool includes(const path_list *names, const char *wanted) {
  GH_EACH (name, *names)
    if (strcmp(*name, wanted) == 0)
      return true;
  return false;
}

/* The spec refuses most damage, so it is asked first. Each memory is reported once. */
void seek_harmful_damage(audit *self) {
  referee *mutator = &self->bench.mutator;
  const char *memory = self->bench.victim->wound->memory;
  series traces = rationed(self->inquiry, with_damaged_state(&self->bench.stock), 2);
  path_list reported = {0};
  self->control = (referee){mutator->subject};
  trace next = {0};
  while (next_trace(&traces, &next)) {
    bool is_accepted = accepts(self, &next);
    self->damages += self->bench.victim->wound->is_made;
    self->accepted += is_accepted;
    if (!is_accepted || includes(&reported, memory))
      continue;
    finding *harm = follow_up(mutator, run_from(&traces, mutator, &next),
                              (goal){follows_accepted_damage, self});
    if (harm && includes(&reported, memory)) {
      finding_free(harm);
    } else if (harm) {
      GH_PUSH(reported, gh_format("%s", memory));
      report_damage(self, harm);
    }
  }
  trace_free(&next);
  path_list_free(&reported);
  referee_rest(&self->control);
}
