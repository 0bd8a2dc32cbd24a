#include "replay.h"

#include "../report/json.h"
#include "../report/statistics.h"
#include "../report/text.h"
#include "../run/direct.h"
#include "../search/sweep.h"
#include "../system/linux.h"
#include "../trace/syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct replay {
  const options *given;
  account books;
  path_list overrides;
} replay;

GH_PRINTF(4, 5)
static void tell(replay *self, const script *ran, exit_code verdict, const char *format, ...) {
  char remark[sizeof(gh_error)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(remark, sizeof remark, format, arguments);
  va_end(arguments);
  GH_PUSH(self->books.cases,
          (test_case){gh_format("%s", ran->path), verdict, gh_format("%s", remark)});
  if (value_of(self->given, OPTION_JSON))
    return;
  put_text(stdout, ran->path);
  fputs(": ", stdout);
  put_text(stdout, remark);
  putchar('\n');
}

static const finding *find_twin(const account *books, const finding *failure) {
  signature own = signature_of(failure);
  GH_EACH (earlier, books->findings) {
    signature theirs = signature_of(*earlier);
    const trace_header *header = &(*earlier)->trace.header;
    if (header->collector == failure->trace.header.collector &&
        header->fault == failure->trace.header.fault && memcmp(&own, &theirs, sizeof own) == 0)
      return *earlier;
  }
  return NULL;
}

static bool is_in_process(const replay *self) {
  return value_of(self->given, OPTION_IN_PROCESS) != NULL;
}

/* As `publish`, but with no search for blame, whose children would inherit a used collector. */
static void keep_finding(const options *given, account *books, finding *found) {
  if (!value_of(given, OPTION_JSON))
    print_finding(stdout, found);
  GH_PUSH(books->findings, found);
}

static void judge_failure(replay *self, const script *ran, finding *failure) {
  const char *invariant = failure->failure.invariant;
  const finding *twin = find_twin(&self->books, failure);
  if (strcmp(invariant, ran->expected) == 0) {
    tell(self, ran, EXIT_HELD, "violates %s, as expected", invariant);
    self->books.known++;
    finding_free(failure);
  } else if (twin && twin->path) {
    tell(self, ran, EXIT_VIOLATED, "violates %s in the same way as %s", invariant, twin->path);
    finding_free(failure);
  } else {
    tell(self, ran, EXIT_VIOLATED, "violates %s, but is expected to %s%s", invariant,
         ran->expected[0] ? "violate " : "hold", ran->expected);
    failure->path = gh_format("%s", ran->path);
    failure->overrides = (const char *const *)self->overrides.items;
    (is_in_process(self) ? keep_finding : publish)(self->given, &self->books, failure);
  }
}

uint64_t count_evaluations(const account *books) {
  uint64_t sum = 0;
  for (size_t i = 0; i < GH_MAX_CLAUSES; i++)
    sum += books->tally.evaluations[i];
  return sum;
}

static void judge_pass(replay *self, const script *ran, uint64_t performed, bool evaluated) {
  if (was_interrupted())
    return;
  if (!evaluated) {
    tell(self, ran, EXIT_INCONCLUSIVE, "ran, but nothing was checked");
    raise_doubt(&self->books, "No clause of the spec was evaluated for %s.", ran->path);
  } else if (ran->expected[0]) {
    tell(self, ran, EXIT_INCONCLUSIVE, "holds, but is expected to violate %s", ran->expected);
    raise_doubt(&self->books, "The failure that %s expects did not repeat.", ran->path);
  } else if (performed == 0) {
    tell(self, ran, EXIT_INCONCLUSIVE, "has no operation that applies");
    raise_doubt(&self->books, "No operation of %s applied.", ran->path);
  } else if (performed < ran->trace.ops.count) {
    tell(self, ran, EXIT_HELD, "holds; %" PRIu64 " of its %zu operations applied", performed,
         ran->trace.ops.count);
  } else {
    tell(self, ran, EXIT_HELD, "holds");
  }
}

static bool sweep(replay *self, const script *ran, gh_error *error) {
  uint64_t runs_before = self->books.traces;
  finding *failure;
  if (!collector_offers(ran->trace.header.collector, GH_OP_FAIL)) {
    tell(self, ran, EXIT_HELD, "is not swept, as its collector cannot be refused memory");
    return true;
  }
  if (!sweep_refusals(&ran->subject, &ran->trace, &self->books, &failure, error))
    return false;
  if (!failure) {
    tell(self, ran, EXIT_HELD, "holds in a sweep of %" PRIu64 " runs",
         self->books.traces - runs_before);
    return true;
  }
  tell(self, ran, EXIT_VIOLATED, "violates %s when a request is refused",
       failure->failure.invariant);
  failure->seconds = seconds_spent(&self->books);
  investigate(failure);
  publish(self->given, &self->books, failure);
  return true;
}

/* The trace runs again with no clause to evaluate, so that the times are the collector's own. */
static void record_script(const script *ran, logbook *notes) {
  static const gh_spec no_clauses;
  clerk scribe = {notes};
  recording entries = recording_by(&scribe);
  subject timed = {ran->subject.plugin,         ran->subject.plugin,       &no_clauses,
                   .depth = ran->subject.depth, .checking = GH_CHECK_FULL, .recording = &entries};
  worker *fresh = worker_create(&timed, ran->trace.ops.count, false);
  worker_run_trace(fresh, &ran->trace, ran->trace.header.settings[SETTING_TIMEOUT], false);
  worker_free(fresh);
}

static void show_recording(replay *self, const script *ran) {
  const gh_collector *collector = ran->trace.header.collector;
  logbook *notes = share_memory(sizeof *notes);
  record_script(ran, notes);
  json_t *collections =
      value_of(self->given, OPTION_TRACE_GC) ? collections_json(notes, collector) : NULL;
  json_t *statistics =
      value_of(self->given, OPTION_STATS) ? statistics_json(notes, collector) : NULL;
  unshare_memory(notes, sizeof *notes);
  if (collections && !value_of(self->given, OPTION_JSON))
    print_collections(stdout, collections);
  if (statistics && !value_of(self->given, OPTION_JSON))
    print_statistics(stdout, statistics);
  json_array_append_new(json_object_get(self->books.extra, "recordings"),
                        json_pack("{so so* so*}", "trace", string_json(ran->path), "collections",
                                  collections, "stats", statistics));
}

/* As `run_script`. */
static bool run_in_process(const script *given, account *books, finding **failure,
                           gh_error *error) {
  job *run = run_directly(&given->subject, &given->trace);
  bool is_usable = run->log.status != GH_BROKEN;
  add_job(books, run);
  *failure = run->log.status == GH_VIOLATED ? finding_create(&given->subject, run) : NULL;
  *error = run->log.error;
  free(run);
  return is_usable;
}

static bool suits_one_process(const options *given, const script_list *scripts, gh_error *error) {
  if (value_of(given, OPTION_SWEEP) || value_of(given, OPTION_TRACE_GC) ||
      value_of(given, OPTION_STATS))
    return gh_fail(error, "--in-process runs a trace once, so it does not go with --sweep, "
                          "--trace-gc or --stats");
  return scripts->count <= 1 ||
         gh_fail(error, "--in-process takes one trace, and here are %zu", scripts->count);
}

static bool replay_script(replay *self, const script *next, gh_error *error) {
  const uint64_t *performed = &self->books.tally.counts[GH_COUNT_OPERATIONS];
  uint64_t performed_before = *performed;
  uint64_t evaluations_before = count_evaluations(&self->books);
  finding *failure;
  if (!(is_in_process(self) ? run_in_process : run_script)(next, &self->books, &failure, error))
    return false;
  bool sweeps = !failure && value_of(self->given, OPTION_SWEEP);
  if (failure)
    judge_failure(self, next, failure);
  else
    judge_pass(self, next, *performed - performed_before,
               count_evaluations(&self->books) > evaluations_before);
  if (self->books.extra)
    show_recording(self, next);
  return !sweeps || sweep(self, next, error);
}

path_list overrides_in(const options *given) {
  path_list words = {0};
  spell_options(&words, given,
                1U << OPTION_COLLECTOR | 1U << OPTION_FAULT | 1U << OPTION_SET |
                    1U << OPTION_GC_STRESS);
  GH_PUSH(words, NULL);
  return words;
}

exit_code command_replay(const options *given) {
  replay self = {given, open_account(), overrides_in(given)};
  if (value_of(given, OPTION_TRACE_GC) || value_of(given, OPTION_STATS))
    self.books.extra = json_pack("{s[]}", "recordings");
  script_list scripts = {0};
  gh_error error;
  bool ran = load_scripts(&scripts, &given->operands, given, NULL, &error);
  if (is_in_process(&self))
    ran = ran && suits_one_process(given, &scripts, &error);
  else
    catch_interruptions();
  GH_EACH (next, scripts)
    ran = ran && (was_interrupted() || replay_script(&self, next, &error));
  if (scripts.count == 0)
    raise_doubt(&self.books, "There is no " TRACE_SUFFIX " file there.");
  if (value_of(given, OPTION_SWEEP) && self.books.tally.counts[GH_COUNT_REFUSED] == 0)
    raise_doubt(&self.books, "The sweep came to no request for memory that it could refuse.");
  if (was_interrupted())
    raise_doubt(&self.books, "Not every trace was run to its end.");
  exit_code result = ran ? EXIT_HELD : complain(&error);
  if (ran || self.books.findings.count > 0)
    result = conclude(given, &self.books, NULL);
  script_list_free(&scripts);
  path_list_free(&self.overrides);
  return result;
}
