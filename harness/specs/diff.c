/* `spec diff`. Each invariant is compared by itself, so that no other can fail first and hide a
 * difference. */
#include "inquiry.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OLD, NEW, SIDES };

static const char *const side_names[SIDES] = {"old", "new"};

/* What is known of one invariant, over all collectors. */
typedef struct contrast {
  const char *invariant;
  bool is_changed;
  bool is_stricter[SIDES];
  uint64_t traces;
  uint64_t ops;
} contrast;

typedef struct comparison {
  inquiry *inquiry;
  const char *files[SIDES];
  GH_VECTOR(contrast) contrasts;
  bench bench;
  edition editions[SIDES];
} comparison;

/* The clauses of one name. */
typedef struct excerpt {
  GH_VECTOR(gh_clause) clauses;
  uint64_t fingerprint;
  gh_spec spec;
  referee referee;
} excerpt;

static void excerpt_open(excerpt *self, const edition *whole, const char *invariant) {
  const gh_spec *spec = whole->referee.subject.spec;
  for (size_t i = 0; i < spec->clause_count; i++) {
    if (strcmp(gh_clause_site(spec, i)->text, invariant) == 0) {
      GH_PUSH(self->clauses, spec->clauses[i]);
      self->fingerprint += whole->study.fingerprints.items[i];
    }
  }
  self->spec = *spec;
  self->spec.clauses = self->clauses.items;
  self->spec.clause_count = self->clauses.count;
  self->referee = (referee){whole->referee.subject, whole->referee.books};
  self->referee.subject.spec = &self->spec;
  self->referee.subject.spec_path = NULL;
}

static void excerpt_close(excerpt *self) {
  referee_rest(&self->referee);
  free(self->clauses.items);
}

/* The plainest evidence is looked for first: no fault, then a planted one, then damage. A collector
 * with no faults, or nothing to damage, has those shares of the budget for the first. */
static finding *seek_lead(comparison *self, referee *leader, referee *other) {
  stock *from = &self->bench.stock;
  size_t faults = self->bench.plugin->collector->faults.count;
  uint64_t sixteenths = 1 + (faults == 0 ? 2U : 0) + (with_any_damage(from).ops == 0 ? 4U : 0);
  series traces = rationed(self->inquiry, with_fault(from, GH_NO_FAULT), 16 / sixteenths);
  finding *lead = pursue(leader, &traces, sooner_than(other));
  for (uint32_t i = 0; i < faults && !lead; i++) {
    traces = rationed(self->inquiry, with_fault(from, i), 8 * faults);
    lead = pursue(leader, &traces, sooner_than(other));
  }
  traces = rationed(self->inquiry, with_any_damage(from), 4);
  return lead ? lead : pursue(leader, &traces, sooner_than(other));
}

/* `replay` has the whole spec, in which another invariant may fail first. */
static void offer_replay(finding *lead, edition *whole) {
  const job *run = referee_run(&whole->referee, &lead->trace);
  if (broke_a_clause(run) && strcmp(run->log.failure.invariant, lead->failure.invariant) == 0)
    lead->subject.spec_path = whole->referee.subject.spec_path;
}

static void seek_stricter(comparison *self, contrast *known, excerpt *parts, size_t side) {
  finding *lead = seek_lead(self, &parts[side].referee, &parts[!side].referee);
  if (!lead)
    return;
  known->is_stricter[side] = true;
  offer_replay(lead, &self->editions[side]);
  json_t *entry = report_flaw(self->inquiry, flaw_from("differs", &self->bench, lead),
                              "the %s %s is the stricter here, where the %s one still holds",
                              side_names[side], known->invariant, side_names[!side]);
  json_object_set_new(entry, "stricter", json_string(side_names[side]));
}

static void compare_invariant(comparison *self, contrast *known) {
  const account *books = &self->inquiry->books;
  uint64_t traces = books->traces;
  uint64_t ops = books->tally.counts[GH_COUNT_OPERATIONS];
  excerpt parts[SIDES] = {0};
  for (size_t side = 0; side < SIDES; side++)
    excerpt_open(&parts[side], &self->editions[side], known->invariant);
  bool is_changed = parts[OLD].fingerprint != parts[NEW].fingerprint;
  known->is_changed |= is_changed;
  for (size_t side = 0; side < SIDES; side++)
    if (is_changed && !known->is_stricter[side] && parts[side].clauses.count > 0)
      seek_stricter(self, known, parts, side);
  for (size_t side = 0; side < SIDES; side++)
    excerpt_close(&parts[side]);
  known->traces += books->traces - traces;
  known->ops += books->tally.counts[GH_COUNT_OPERATIONS] - ops;
}

static void add_invariants(comparison *self, const gh_spec *spec) {
  for (size_t i = 0; i < spec->clause_count; i++) {
    const char *name = gh_clause_site(spec, i)->text;
    bool is_listed = false;
    GH_EACH (known, self->contrasts)
      is_listed |= strcmp(known->invariant, name) == 0;
    if (!is_listed)
      GH_PUSH(self->contrasts, (contrast){name});
  }
}

/* The user's file is one of the two, and the other takes its place. */
static gh_study study_with(const user *reader, const char *file) {
  gh_study study = study_for(reader, GH_NO_INSTRUMENTS);
  if (is_whole_spec(reader))
    study.file = study.root = file;
  else if (file != reader->file)
    study.stand_in = file;
  return study;
}

static bool compare_on(comparison *self, const user *reader, gh_error *error) {
  bool is_usable = bench_open(&self->bench, self->inquiry, reader->plugin, error);
  for (size_t side = 0; side < SIDES; side++) {
    edition *each = &self->editions[side];
    *each = (edition){study_with(reader, self->files[side])};
    const gh_spec *spec =
        is_usable ? edition_open(each, &self->bench, &self->inquiry->books, error) : NULL;
    is_usable = spec != NULL;
    if (spec)
      add_invariants(self, spec);
  }
  for (size_t i = 0; i < self->contrasts.count && is_usable; i++)
    compare_invariant(self, &self->contrasts.items[i]);
  for (size_t side = 0; side < SIDES; side++)
    edition_close(&self->editions[side]);
  bench_close(&self->bench);
  return is_usable;
}

static json_t *summarise(const inquiry *asked, const contrast *known) {
  static const char *const verdicts[2][2] = {{NULL, "new"}, {"old", "both"}};
  const char *stricter = verdicts[known->is_stricter[OLD]][known->is_stricter[NEW]];
  if (!known->is_changed)
    remark(asked, "  %-24s is defined alike in both", known->invariant);
  else if (!stricter)
    remark(asked, "  %-24s has changed, but agrees on %" PRIu64 " operations in %" PRIu64 " traces",
           known->invariant, known->ops, known->traces);
  else
    remark(asked, "  %-24s is stricter in places in %s", known->invariant, stricter);
  return json_pack("{ss sb ss? sI sI}", "invariant", known->invariant, "changed", known->is_changed,
                   "stricter", stricter, "traces", (json_int_t)known->traces, "ops",
                   (json_int_t)known->ops);
}

static bool imports_it(const user_list *users) {
  return users->count > 0 && !is_whole_spec(users->items);
}

/* Either file may be the one that has the name by which specs know it. */
static bool find_either(inquiry *asked, user_list *users, const char *const *files,
                        gh_error *error) {
  if (!find_users(users, files[OLD], asked->chosen, error))
    return false;
  user_list others = {0};
  bool is_usable = users->count > 0 ? find_users(&others, files[NEW], asked->chosen, error)
                                    : require_users(asked, &others, files[NEW], error);
  bool prefers_new = users->count == 0 || imports_it(&others);
  user_list_free(prefers_new ? users : &others);
  *users = prefers_new ? others : *users;
  return is_usable;
}

bool diff_specs(inquiry *self, const char *old_file, const char *new_file, gh_error *error) {
  comparison both = {self, {old_file, new_file}};
  user_list users = {0};
  if (gh_is_folder(old_file) || gh_is_folder(new_file))
    return gh_fail(error, "spec diff compares two files, not folders");
  bool is_usable = find_either(self, &users, both.files, error);
  GH_EACH (reader, users)
    is_usable = is_usable && (was_interrupted() || compare_on(&both, reader, error));
  json_t *invariants = json_array();
  for (size_t i = 0; i < both.contrasts.count && is_usable; i++)
    json_array_append_new(invariants, summarise(self, &both.contrasts.items[i]));
  json_object_set_new(self->extras, "invariants", invariants);
  free(both.contrasts.items);
  user_list_free(&users);
  return is_usable;
}
