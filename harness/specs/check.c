/* `spec check`. A spec that is too strong is asked nothing more, since it stops every search. */
#include "check.h"

#include "blame.h"

#include <inttypes.h>
#include <stdlib.h>

/* If some part of the file seems vacuous once every collector has had a round of search, those that
 * could clear it have more rounds, each twice as long as the last. */
enum { MOST_ROUNDS = 4, MOST_EXCUSES = 64 };

bool search_edited(audit *self, search_plan plan, uint32_t fault, uint64_t parts, gh_error *error) {
  plan.subject = &self->edited.referee.subject;
  plan.header = self->bench.stock.header;
  plan.header.fault = fault;
  plan.seconds = GH_MIN(plan.seconds, self->inquiry->seconds / (double)parts);
  plan.jobs = self->inquiry->jobs;
  account *books = &self->inquiry->books;
  books->setup_seconds = seconds_spent(books);
  bool is_usable = search(&plan, books, error);
  books->setup_seconds = 0;
  return is_usable;
}

typedef struct trial {
  audit *audit;
  bool is_too_strong;
  size_t excuses; /* failures that are the collector's own */
} trial;

static bool does_no_harm(trial *self, const trace *rejected) {
  return referee_run(&self->audit->bench.mutator, rejected)->log.status == GH_HELD;
}

static bool judge_rejection(void *context, finding *sighting) {
  trial *self = context;
  const bench *on = &self->audit->bench;
  if (sighting->failure.file[0] && does_no_harm(self, &sighting->trace) && investigate(sighting)) {
    assign_blame(sighting);
    self->is_too_strong = sighting->blame.culprit != BLAME_COLLECTOR;
  }
  self->excuses += !self->is_too_strong;
  if (self->is_too_strong)
    report_flaw(self->audit->inquiry, flaw_from("too strong", on, sighting),
                "%s rejects %s with no fault on", sighting->failure.invariant,
                on->plugin->collector->name);
  else
    finding_free(sighting);
  return !self->is_too_strong && self->excuses < MOST_EXCUSES;
}

static void try_series(trial *self, referee *judge, series traces) {
  trace next = {0};
  for (bool goes_on = !self->is_too_strong; goes_on && next_trace(&traces, &next);) {
    const job *run = run_from(&traces, judge, &next);
    if (run->log.status == GH_VIOLATED)
      goes_on = judge_rejection(self, finding_create(&judge->subject, run));
  }
  trace_free(&next);
}

static void replay_corpus(trial *self) {
  series filed = with_fault(&self->audit->bench.stock, GH_NO_FAULT);
  filed.ops = 0;
  try_series(self, &self->audit->edited.referee, filed);
}

/* Without ghost calls the model knows no garbage, and some clauses have their say only then. */
static void try_memory_depth(trial *self) {
  audit *owner = self->audit;
  referee shallow = {owner->edited.referee.subject, &owner->inquiry->books};
  if (shallow.subject.depth != GH_DEPTH_GHOST)
    return;
  shallow.subject.depth = GH_DEPTH_MEMORY;
  try_series(self, &shallow,
             rationed(owner->inquiry, with_fault(&owner->bench.stock, GH_NO_FAULT), 32));
  referee_rest(&shallow);
}

static bool search_round(trial *self, size_t round, double seconds, gh_error *error) {
  inquiry *asked = self->audit->inquiry;
  search_plan plan = {.ops = GH_MIN(asked->ops / 2, UINT32_MAX) << round,
                      .seconds = seconds,
                      .on_failure = judge_rejection,
                      .context = self};
  asked->books.seed += round;
  bool is_usable = search_edited(self->audit, plan, GH_NO_FAULT, 2, error);
  asked->books.seed -= round;
  return is_usable;
}

/* A runtime may have bugs of its own, which say nothing about the spec. */
static void doubt_collector(const trial *self, uint64_t collections) {
  const gh_collector *collector = self->audit->bench.plugin->collector;
  account *books = &self->audit->inquiry->books;
  if (self->excuses > 0 && !collector->runtime_version)
    raise_doubt(books,
                "%s fails in a way that is not the spec's doing. Run `ghostheap check` on it.",
                collector->name);
  if (books->tally.counts[GH_COUNT_COLLECTIONS] == collections)
    raise_doubt(books, "The search saw no collection by %s.", collector->name);
  doubt_an_empty_pass(books, self->audit->edited.referee.subject.spec);
}

/* The baseline is what the collector has without --spec, unless that reads the edited file too. */
static bool load_baseline(audit *self, gh_error *error) {
  const plugin *loaded = self->bench.plugin;
  char *own = spec_beside(loaded);
  bool is_edited = own && is_same_file(own, self->user->root ? self->user->root : "");
  free(own);
  subject usual = {loaded, .depth = loaded->collector->depth, .checking = GH_CHECK_FULL};
  if (!is_edited && !complete_subject(&usual, error))
    return false;
  self->bench.baseline = usual.spec;
  self->before = referee_for(&self->bench, usual.spec, &self->inquiry->books);
  return true;
}

static void summarise(const audit *self, uint64_t ops, size_t excuses) {
  const gh_collector *collector = self->bench.plugin->collector;
  remark(self->inquiry,
         "  %-18s %" PRIu64 " operations with no fault on, %zu faults, and %" PRIu64
         " damaged words, of which %" PRIu64 " were accepted",
         collector->name, ops, collector->faults.count, self->damages, self->accepted);
  if (collector->faults.count == 0 && self->damages == 0)
    remark(self->inquiry, "  %-18s so nothing could have shown the spec to be too weak", "");
  if (excuses > 0)
    remark(self->inquiry, "  %-18s %zu failures were passed over as its own", "", excuses);
  json_array_append_new(json_object_get(self->inquiry->extras, "collectors"),
                        json_pack("{ss sI sI sI sI sI}", "collector", collector->name, "ops",
                                  (json_int_t)ops, "faults", (json_int_t)collector->faults.count,
                                  "damages", (json_int_t)self->damages, "accepted",
                                  (json_int_t)self->accepted, "own_failures", (json_int_t)excuses));
}

/* What the audits of all collectors add up to. */
typedef struct survey {
  inquiry *inquiry;
  coverage seen;
  bool is_too_strong;
} survey;

typedef bool stage(survey *whole, audit *self, gh_error *error);

static bool ask_everything(survey *whole, audit *self, gh_error *error) {
  account *books = &self->inquiry->books;
  trial correct = {self};
  if (!load_baseline(self, error))
    return false;
  uint64_t ops = books->tally.counts[GH_COUNT_OPERATIONS];
  replay_corpus(&correct);
  try_memory_depth(&correct);
  uint64_t collections = books->tally.counts[GH_COUNT_COLLECTIONS];
  if (!correct.is_too_strong && !search_round(&correct, 0, self->inquiry->seconds, error))
    return false;
  add_coverage(&whole->seen, self);
  whole->is_too_strong |= correct.is_too_strong;
  if (!correct.is_too_strong)
    doubt_collector(&correct, collections);
  if (correct.is_too_strong || books->doubt[0])
    return true;
  ops = books->tally.counts[GH_COUNT_OPERATIONS] - ops;
  if (!seek_escapes(self, error))
    return false;
  seek_harmful_damage(self);
  summarise(self, ops, correct.excuses);
  return true;
}

static bool search_further(survey *whole, audit *self, gh_error *error) {
  trial correct = {self};
  double deadline = seconds_now() + self->inquiry->overtime;
  for (size_t round = 1; add_coverage(&whole->seen, self) && round < MOST_ROUNDS; round++) {
    double seconds = deadline - seconds_now();
    if (seconds > 0 && !correct.is_too_strong && !search_round(&correct, round, seconds, error))
      return false;
  }
  whole->is_too_strong |= correct.is_too_strong;
  return true;
}

static bool audit_user(survey *whole, const user *reader, stage *run, gh_error *error) {
  inquiry *asked = whole->inquiry;
  audit self = {asked, reader, .edited.study = study_for(reader, GH_PROBES)};
  bool is_usable = bench_open(&self.bench, asked, reader->plugin, error) &&
                   edition_open(&self.edited, &self.bench, &asked->books, error) &&
                   run(whole, &self, error);
  referee_rest(&self.before);
  edition_close(&self.edited);
  bench_close(&self.bench);
  return is_usable;
}

/* Whether what has not been covered can be called vacuous. */
static bool is_unhindered(const survey *whole) {
  return !whole->is_too_strong && !whole->inquiry->books.doubt[0] && !was_interrupted();
}

static bool has_other_users(const user *only) {
  user_list all = {0};
  gh_error ignored;
  bool found = false;
  find_users(&all, only->file, NULL, &ignored);
  GH_EACH (other, all)
    found |= other->plugin != only->plugin && !is_whole_spec(other);
  user_list_free(&all);
  return found;
}

bool check_spec(inquiry *self, const char *file, gh_error *error) {
  user_list users = {0};
  survey whole = {self};
  bool is_usable = require_users(self, &users, file, error);
  json_object_set_new(self->extras, "collectors", json_array());
  for (size_t i = 0; i < users.count && is_usable && !was_interrupted(); i++)
    is_usable = audit_user(&whole, &users.items[i], ask_everything, error);
  for (size_t i = 0; i < users.count && is_usable && is_unhindered(&whole); i++) {
    is_usable =
        !has_vacuity(&whole.seen) || audit_user(&whole, &users.items[i], search_further, error);
  }
  if (is_usable && is_unhindered(&whole))
    report_vacuity(self, &whole.seen, file, !self->chosen || !has_other_users(users.items));
  free(whole.seen.points.items);
  free(whole.seen.results.items);
  user_list_free(&users);
  return is_usable;
}
