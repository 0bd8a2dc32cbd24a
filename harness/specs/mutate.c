/* `spec mutate`. A mutant is noticed if some trace ends otherwise with it: at another moment, or
 * with another invariant. Each trace runs once with the spec as it is, and then once for each
 * unnoticed mutant that would have changed a value. What comes before a damage is not checked,
 * since the traces without damage have done that. */
#include "inquiry.h"

#include "../report/json.h"
#include "leads.h"
#include "points.h"

#include <stdlib.h>
#include <string.h>

/* A mutant that changes values all the time, to no effect, is tried on fewer and fewer traces.
 * It can make a trace end later only if it has a part in the evaluation that failed, so those
 * chances are counted apart from the rest. It is always tried on the corpus. */
enum { COULD_END_SOONER, COULD_END_LATER, PROSPECTS };
static const uint64_t eager_tries[PROSPECTS] = {[COULD_END_SOONER] = 48, [COULD_END_LATER] = 128};

enum { LEADS_PER_TRACE = 3 };

typedef struct mutant {
  const char *invariant;       /* NULL while no collector's spec uses it */
  const char *noticed_by;      /* NULL, or which kind of trace */
  uint64_t chances[PROSPECTS]; /* with this collector and this kind of trace */
  bool has_mattered;           /* it has changed a value */
} mutant;

typedef struct census {
  inquiry *inquiry;
  atlas points;
  GH_VECTOR(mutant) mutants; /* one for each */
  bench bench;
  edition mutated;
  referee original; /* the same spec in another process, so that both results are at hand */
  GH_VECTOR(size_t) numbers; /* in the atlas, of each of this edition's points */
  GH_VECTOR(gh_marks) marks;
} census;

static mutant *mutant_at(const census *self, size_t point) {
  return &self->mutants.items[self->numbers.items[point]];
}

static const job *run_with(census *self, referee *judge, size_t switched_on, const trace *given) {
  self->mutated.panel->mutant = (uint32_t)switched_on;
  self->mutated.panel->is_asleep = ops_through_damage(given) > 0;
  return referee_run(judge, given);
}

/* Only a clause can make a trace end sooner, or differently at the same moment. */
static bool ends_otherwise(census *self, const job *usual, size_t number, const trace *given) {
  const job *run = run_with(self, &self->mutated.referee, number + 1, given);
  int order = compare_endings(run, usual);
  if (self->mutated.referee.gave_up)
    return !was_interrupted();
  if (order != 0)
    return broke_a_clause(order < 0 ? run : usual);
  return (broke_a_clause(run) || broke_a_clause(usual)) &&
         strcmp(run->log.failure.invariant, usual->log.failure.invariant) != 0;
}

static bool is_due(mutant *self, size_t prospect) {
  uint64_t chance = self->chances[prospect]++;
  return chance < eager_tries[prospect] || chance % (chance / eager_tries[prospect]) == 0;
}

/* Damage may have spoilt a process, so a difference must show again in fresh ones. */
static bool is_confirmed(census *self, size_t number, const trace *given) {
  referee fresh = {self->original.subject};
  referee_rest(&self->mutated.referee);
  bool differs = ends_otherwise(self, run_with(self, &fresh, 0, given), number, given);
  referee_rest(&fresh);
  return differs;
}

/* Returns the run with no mutant on. */
static const job *try_mutants(census *self, series *traces, const trace *given, const char *kind) {
  gh_panel *panel = self->mutated.panel;
  memset(panel, 0, sizeof *panel + self->numbers.count * sizeof(gh_marks));
  panel->is_asleep = ops_through_damage(given) > 0;
  const job *usual = run_from(traces, &self->original, given);
  if (self->original.gave_up || (usual->log.status != GH_HELD && !broke_a_clause(usual)))
    return usual;
  gh_copy_items(self->marks.items, panel->marks, self->numbers.count, sizeof(gh_marks));
  uint32_t last = panel->evaluations;
  bool has_failed = broke_a_clause(usual);
  bool is_on_file = traces->made == 0;
  for (size_t i = 0; i < self->numbers.count; i++) {
    mutant *each = mutant_at(self, i);
    gh_marks marks = self->marks.items[i];
    if (each->noticed_by || !(marks.met || marks.reached))
      continue;
    each->has_mattered = true;
    bool has_part = has_failed && (marks.reached || marks.latest == last);
    if ((is_on_file || is_due(each, has_part ? COULD_END_LATER : COULD_END_SOONER)) &&
        ends_otherwise(self, usual, i, given) && is_confirmed(self, i, given))
      each->noticed_by = kind;
  }
  return usual;
}

/* NULL if the mutant has been noticed, or if no clause of this collector's spec uses it. */
static const char *invariant_of_survivor(const census *self, size_t point) {
  size_t clause = self->mutated.study.points.items[point].clause;
  if (mutant_at(self, point)->noticed_by || clause == SIZE_MAX)
    return NULL;
  return gh_clause_site(self->mutated.referee.subject.spec, clause)->text;
}

/* In this invariant or, given NULL, in any. */
static bool has_survivors(const census *self, const char *invariant) {
  for (size_t i = 0; i < self->numbers.count; i++) {
    const char *own = invariant_of_survivor(self, i);
    if (own && (!invariant || strcmp(own, invariant) == 0))
      return true;
  }
  return false;
}

static void run_series(census *self, series traces, uint64_t parts, const char *kind) {
  trace next = {0};
  traces = rationed(self->inquiry, traces, parts);
  while (has_survivors(self, NULL) && next_trace(&traces, &next))
    try_mutants(self, &traces, &next, kind);
  trace_free(&next);
}

static void follow_lead(census *self, series *traces, const lead_list *leads, trace *next) {
  const lead *chosen = &leads->items[roll_below(&traces->luck, (uint32_t)leads->count)];
  if (!has_survivors(self, chosen->invariant))
    return;
  trace_assign(next, &chosen->trace);
  vary_damage(&traces->luck, next);
  traces->spent += next->ops.count + 1;
  try_mutants(self, traces, next, "damage");
}

static void run_damage(census *self, uint64_t parts) {
  series traces = rationed(self->inquiry, with_any_damage(&self->bench.stock), parts);
  const wound *made = self->bench.victim->wound;
  lead_list leads = {0};
  trace next = {0};
  while (has_survivors(self, NULL) && next_trace(&traces, &next)) {
    const job *usual = try_mutants(self, &traces, &next, "damage");
    if (broke_a_clause(usual) && made->is_made && made->memory[0])
      note_lead(&leads, &traces.luck, usual, made);
    for (int i = 0; i < LEADS_PER_TRACE && leads.count > 0; i++)
      follow_lead(self, &traces, &leads, &next);
  }
  trace_free(&next);
  lead_list_free(&leads);
}

static void forget_chances(census *self, size_t prospect) {
  GH_EACH (each, self->mutants)
    each->chances[prospect] = 0;
}

/* Some clauses stand in for ghost calls, and have their say only without them. */
static void run_at(census *self, gh_depth depth, uint64_t parts) {
  stock *from = &self->bench.stock;
  size_t faults = self->bench.plugin->collector->faults.count;
  referee_rest(&self->original);
  referee_rest(&self->mutated.referee);
  self->original.subject.depth = self->mutated.referee.subject.depth = depth;
  forget_chances(self, COULD_END_SOONER);
  run_series(self, with_fault(from, GH_NO_FAULT), 3 * parts, "collector");
  for (uint32_t i = 0; i < faults; i++) {
    forget_chances(self, COULD_END_LATER);
    run_series(self, with_fault(from, i), 6 * parts * faults, "fault");
  }
  forget_chances(self, COULD_END_SOONER);
  forget_chances(self, COULD_END_LATER);
  run_damage(self, parts);
}

static bool is_noticed(void *context, const gh_point *point) {
  const census *self = context;
  size_t number = look_up_point(&self->points, point);
  return number < self->mutants.count && self->mutants.items[number].noticed_by;
}

static void enrol(census *self) {
  const gh_study *study = &self->mutated.study;
  self->numbers.count = 0;
  for (size_t i = 0; i < study->points.count; i++) {
    const gh_point *point = &study->points.items[i];
    size_t number = enter_point(&self->points, point);
    GH_PUSH(self->numbers, number);
    if (number == self->mutants.count)
      GH_PUSH(self->mutants, (mutant){0});
    if (point->clause != SIZE_MAX && !mutant_at(self, i)->invariant)
      mutant_at(self, i)->invariant =
          gh_clause_site(self->mutated.referee.subject.spec, point->clause)->text;
  }
  GH_RESERVE(self->marks, self->numbers.count);
}

/* If the spec fails as it is, every mutant that hides the failure would count as noticed. */
static bool is_fit(census *self) {
  const gh_collector *collector = self->bench.plugin->collector;
  series traces = rationed(self->inquiry, with_fault(&self->bench.stock, GH_NO_FAULT), 16);
  if (collector->runtime_version || !ever_fails(&self->original, &traces, (goal){0}))
    return true;
  raise_doubt(&self->inquiry->books, "%s fails the spec as it is. Run `ghostheap spec check`.",
              collector->name);
  return false;
}

static bool mutate_on(census *self, const user *reader, gh_error *error) {
  gh_depth depth = reader->plugin->collector->depth;
  self->mutated = (edition){study_for(reader, GH_MUTANTS)};
  self->mutated.study.is_spared = is_noticed;
  self->mutated.study.context = self;
  bool is_usable = bench_open(&self->bench, self->inquiry, reader->plugin, error) &&
                   edition_open(&self->mutated, &self->bench, &self->inquiry->books, error);
  self->original = (referee){self->mutated.referee.subject, &self->inquiry->books};
  if (is_usable && is_fit(self)) {
    enrol(self);
    self->bench.victim->is_asleep = &self->mutated.panel->is_asleep;
    if (depth == GH_DEPTH_GHOST)
      run_at(self, GH_DEPTH_MEMORY, 10);
    run_at(self, depth, 1);
    self->bench.victim->is_asleep = NULL;
  }
  referee_rest(&self->original);
  edition_close(&self->mutated);
  bench_close(&self->bench);
  return is_usable;
}

static void report_survivor(inquiry *asked, const char *studied, const gh_point *point,
                            const mutant *self) {
  char *file = file_of(point, studied);
  json_t *entry = report_flaw(asked, (flaw){"unnoticed", NULL, self->invariant, file, point->line},
                              "`%s`: %s (%s)", point->text, point->change,
                              self->has_mattered ? "it changed values, but no verdict"
                                                 : "it never changed a value");
  json_object_update_new(entry, json_pack("{sI so ss}", "column", (json_int_t)point->column, "text",
                                          string_json(point->text), "change", point->change));
  free(file);
}

static void report_census(const census *self, const char *file) {
  json_t *noticed_by = json_pack("{si si si}", "collector", 0, "fault", 0, "damage", 0);
  size_t noticed = 0;
  size_t unused = 0;
  GH_EACH (each, self->mutants) {
    json_t *count = json_object_get(noticed_by, each->noticed_by ? each->noticed_by : "");
    noticed += count != NULL;
    unused += !each->invariant;
    if (count)
      json_integer_set(count, json_integer_value(count) + 1);
    else if (each->invariant)
      report_survivor(self->inquiry, file, &self->points.items[each - self->mutants.items], each);
  }
  remark(self->inquiry, "%zu of %zu mutants were noticed, and %zu are in what no clause uses.",
         noticed, self->mutants.count, unused);
  json_object_update_new(self->inquiry->extras,
                         json_pack("{sI sI sI so}", "mutants", (json_int_t)self->mutants.count,
                                   "noticed", (json_int_t)noticed, "unused", (json_int_t)unused,
                                   "noticed_by", noticed_by));
  if (self->mutants.count == unused)
    raise_doubt(&self->inquiry->books, "There is nothing in %s to mutate.", file);
}

bool mutate_spec(inquiry *self, const char *file, gh_error *error) {
  census all = {self};
  user_list users = {0};
  bool is_usable = require_users(self, &users, file, error);
  GH_EACH (reader, users)
    is_usable = is_usable && (was_interrupted() || mutate_on(&all, reader, error));
  if (is_usable && !self->books.doubt[0] && !was_interrupted())
    report_census(&all, file);
  free(all.mutants.items);
  free(all.points.items);
  free(all.numbers.items);
  free(all.marks.items);
  user_list_free(&users);
  return is_usable;
}
