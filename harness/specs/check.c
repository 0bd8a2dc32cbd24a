/* `spec check`. A spec that is too strong is asked nothing more, since it stops every search. */
#include "check.h"

#include "blame.h"

#include <stdlib.h>

/* While some part of the file still seems vacuous, the search of the correct collector goes on for
 * up to this many rounds, each twice as long as the last. */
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

static void replay_corpus(trial *self) {
  referee *judge = &self->audit->edited.referee;
  series filed = with_fault(&self->audit->bench.stock, GH_NO_FAULT);
  filed.ops = 0;
  trace next = {0};
  for (bool goes_on = true; goes_on && next_trace(&filed, &next);) {
    const job *run = referee_run(judge, &next);
    if (run->log.status == GH_VIOLATED)
      goes_on = judge_rejection(self, finding_create(&judge->subject, run));
  }
  trace_free(&next);
}

/* Some clauses stand in for ghost calls, and have their say only without them. */
static void cover_memory_depth(audit *self) {
  referee shallow = {self->edited.referee.subject, &self->inquiry->books};
  if (shallow.subject.depth != GH_DEPTH_GHOST)
    return;
  shallow.subject.depth = GH_DEPTH_MEMORY;
  series traces = rationed(self->inquiry, with_fault(&self->bench.stock, GH_NO_FAULT), 32);
  trace next = {0};
  while (next_trace(&traces, &next))
    run_from(&traces, &shallow, &next);
  trace_free(&next);
  referee_rest(&shallow);
}

static bool search_rounds(trial *self, coverage *seen, gh_error *error) {
  inquiry *asked = self->audit->inquiry;
  search_plan plan = {.ops = asked->ops / 2,
                      .seconds = asked->seconds,
                      .on_failure = judge_rejection,
                      .context = self};
  uint64_t seed = asked->books.seed;
  double deadline = 0;
  bool is_usable = true;
  for (size_t round = 0; round < MOST_ROUNDS && is_usable && plan.seconds > 0; round++) {
    asked->books.seed = seed + round;
    is_usable = search_edited(self->audit, plan, GH_NO_FAULT, 2, error);
    if (!add_coverage(seen, self->audit) || self->is_too_strong)
      break;
    deadline = round == 0 ? seconds_now() + asked->overtime : deadline;
    plan.ops = GH_MIN(plan.ops, UINT32_MAX) * 2;
    plan.seconds = deadline - seconds_now();
  }
  asked->books.seed = seed;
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

static bool run_audit(audit *self, coverage *seen, bool *is_covered, gh_error *error) {
  account *books = &self->inquiry->books;
  trial correct = {self};
  if (!bench_open(&self->bench, self->inquiry, self->user->plugin, error) ||
      !edition_open(&self->edited, &self->bench, books, error) || !load_baseline(self, error))
    return false;
  replay_corpus(&correct);
  cover_memory_depth(self);
  uint64_t collections = books->tally.counts[GH_COUNT_COLLECTIONS];
  if (!correct.is_too_strong && !search_rounds(&correct, seen, error))
    return false;
  if (correct.is_too_strong) {
    *is_covered = false;
    return true;
  }
  doubt_collector(&correct, collections);
  if (books->doubt[0])
    return true;
  if (!seek_escapes(self, error))
    return false;
  seek_harmful_damage(self);
  return true;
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
  coverage seen = {0};
  bool is_covered = true;
  bool is_usable = require_users(self, &users, file, error);
  for (size_t i = 0; i < users.count && is_usable && !was_interrupted(); i++) {
    audit each = {self, &users.items[i], .edited.study = study_for(&users.items[i], GH_PROBES)};
    is_usable = run_audit(&each, &seen, &is_covered, error);
    referee_rest(&each.before);
    edition_close(&each.edited);
    bench_close(&each.bench);
  }
  if (is_usable && is_covered && !self->books.doubt[0] && !was_interrupted())
    report_vacuity(self, &seen, file, !self->chosen || !has_other_users(users.items));
  free(seen.items);
  user_list_free(&users);
  return is_usable;
}
