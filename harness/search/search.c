/* The operations are dealt out in numbered batches, each of which starts in a fresh process. They
 * run side by side but are settled in order, so the number of jobs changes nothing but the time.
 * What each finds is merged as it is settled, and a batch is guided by just those before a number
 * that its own decides. */
#include "search.h"

#include "../system/linux.h"
#include "generator.h"

#include <stdlib.h>

enum { BATCH_OPS = 1 << 16, LANES_PER_JOB = 2, PLAIN_BATCHES = 2, LONGEST_LAG = 512 };

enum { SUSPECT_STALL = 200 }; /* milliseconds */

typedef struct searcher {
  const search_plan *plan;
  account *books;
  worker **lanes; /* batch n is in lane n % lane_count */
  size_t lane_count;
  size_t lanes_open;
  uint64_t batch_ops;
  uint64_t started;
  uint64_t settled;
  bool ended;
  pool *known;                   /* NULL without feedback */
  pool *found;                   /* one for each lane */
  GH_VECTOR(size_t) known_after; /* by the number of batches settled */
} searcher;

static size_t lane_number(const searcher *self, uint64_t number) {
  return number % GH_MAX(self->lane_count, 1);
}

static worker *lane_of(const searcher *self, uint64_t number) {
  return self->lanes[lane_number(self, number)];
}

/* Building the first live heap is not taken out of the budget. */
static bool is_out_of_time(const searcher *self) {
  account *books = self->books;
  bool is_first = self->settled == 0 && self->started > 0 && worker_is_busy(self->lanes[0]);
  if (self->plan->live.count > 0 && is_first &&
      worker_job(self->lanes[0])->performed <= LIVE_SETUP_OPS)
    books->setup_seconds = seconds_spent(books);
  return was_interrupted() || seconds_spent(books) - books->setup_seconds >= self->plan->seconds;
}

static uint32_t count_busy(const searcher *self) {
  uint32_t busy = 0;
  for (size_t i = 0; i < self->lanes_open; i++)
    busy += worker_is_busy(self->lanes[i]);
  return busy;
}

static uint64_t guides_of(uint64_t number) {
  return number - GH_MIN((number + 1) / 2, LONGEST_LAG);
}

static feedback feedback_for(const searcher *self, uint64_t number) {
  if (!self->known)
    return (feedback){0};
  return (feedback){self->known, self->known_after.items[guides_of(number)],
                    &self->found[lane_number(self, number)]};
}

/* Most failures come early, so jobs are added as batches end. */
static bool has_room(const searcher *self) {
  return (!self->known || guides_of(self->started) <= self->settled) &&
         self->started - self->settled < self->lane_count &&
         count_busy(self) < GH_MIN(self->plan->jobs, 2 + 4 * self->settled);
}

/* Small counterexamples are the likeliest, so a mixed search looks for nothing else at first. */
static workload workload_of(const search_plan *plan, uint64_t number) {
  return plan->workload == WORKLOAD_MIXED && number < PLAIN_BATCHES ? WORKLOAD_RANDOM
                                                                    : plan->workload;
}

static void start_batches(searcher *self) {
  const search_plan *plan = self->plan;
  while (self->started * self->batch_ops < plan->ops && has_room(self)) {
    if (self->lanes_open < self->lane_count)
      self->lanes[self->lanes_open++] = worker_create(plan->subject, MAX_GENERATED_OPS, false);
    uint64_t quota = GH_MIN(self->batch_ops, plan->ops - self->started * self->batch_ops);
    worker_start_batch(lane_of(self, self->started), &plan->header,
                       (batch){self->books->seed, self->started, 0, quota,
                               workload_of(plan, self->started), plan->live,
                               feedback_for(self, self->started)});
    self->started++;
  }
}

/* A failure before any operation uses up one, so that the batch always comes to an end. */
static batch rest_of(const job *done) {
  batch rest = done->batch;
  rest.first_trace += done->traces;
  rest.quota -= GH_MAX(done->log.tally.counts[GH_COUNT_OPERATIONS], 1);
  return rest;
}

/* A live trace is too long to keep on the chance that it fails. If it does, it is made again. */
static finding *take_sighting(const search_plan *plan, const job *done) {
  if (done->performed <= done->capacity)
    return finding_create(plan->subject, done);
  worker *again = worker_create(plan->subject, done->performed, false);
  batch same = done->batch;
  same.quota = done->performed;
  worker_start_batch(again, &plan->header, same);
  finding *sighting = finding_create(plan->subject, worker_finish(again, true));
  sighting->failure = done->log.failure;
  worker_free(again);
  return sighting;
}

static void close_batch(searcher *self) {
  if (self->known) {
    merge_pool(self->known, feedback_for(self, self->settled).found);
    GH_PUSH(self->known_after, self->known->count);
  }
  self->settled++;
}

static bool settle(searcher *self, worker *lane, gh_error *error) {
  const search_plan *plan = self->plan;
  const job *done = worker_job(lane);
  worker_retire(lane);
  add_job(self->books, done);
  if (done->log.status == GH_BROKEN) {
    *error = done->log.error;
    return false;
  }
  if (done->log.status == GH_HELD && done->is_repeating)
    raise_doubt(self->books, "Something went wrong in a long trace, and the run ended before the\n"
                             "operation was found. Give it more time, or a smaller heap.");
  if (done->log.status == GH_VIOLATED) {
    double seconds = seconds_spent(self->books);
    finding *sighting = take_sighting(plan, done);
    sighting->seconds = seconds;
    self->ended = !plan->on_failure(plan->context, sighting);
  }
  self->ended |= done->log.status == GH_HELD && done->figures.least_live < plan->live.count;
  if (rest_of(done).quota > 0 && !self->ended && !is_out_of_time(self))
    worker_start_batch(lane, &plan->header, rest_of(done));
  else
    close_batch(self);
  return true;
}

/* When time is up, an operation that is under way may still prove to be a hang. Ctrl-C does not
 * wait for that. */
static void wind_down(searcher *self) {
  for (size_t i = 0; i < self->lanes_open; i++) {
    worker_stop(self->lanes[i]);
    if (was_interrupted() && worker_stall(self->lanes[i]) > SUSPECT_STALL)
      raise_doubt(self->books, "The collector may have hung: it was stuck when the run ended.");
    if (was_interrupted())
      worker_retire(self->lanes[i]);
  }
}

static bool run_batches(searcher *self, gh_error *error) {
  while (!self->ended) {
    if (is_out_of_time(self))
      wind_down(self);
    else
      start_batches(self);
    if (self->settled == self->started)
      break;
    worker *oldest = lane_of(self, self->settled);
    if (worker_is_busy(oldest))
      workers_wait(self->lanes, self->lanes_open);
    else if (!settle(self, oldest, error))
      return false;
    if (self->plan->on_progress)
      self->plan->on_progress(self->plan->context);
  }
  return true;
}

bool search(const search_plan *plan, account *books, gh_error *error) {
  searcher self = {.plan = plan, .books = books, .lane_count = (size_t)plan->jobs * LANES_PER_JOB};
  self.batch_ops = plan->live.count > 0 ? live_trace_length(plan->live) : BATCH_OPS;
  self.lanes = gh_allocate(self.lane_count, sizeof(worker *));
  if (plan->workload == WORKLOAD_MIXED && plan->live.count == 0) {
    self.known = gh_allocate(1, sizeof *self.known);
    self.found = share_memory(self.lane_count * sizeof *self.found);
    GH_PUSH(self.known_after, 0);
  }
  bool usable = run_batches(&self, error);
  if (self.known)
    unshare_memory(self.found, self.lane_count * sizeof *self.found);
  free(self.known);
  free(self.known_after.items);
  for (size_t i = 0; i < self.lanes_open; i++)
    worker_free(self.lanes[i]);
  free(self.lanes);
  return usable;
}
