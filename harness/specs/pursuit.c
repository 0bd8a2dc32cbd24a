#include "pursuit.h"

#include <string.h>

/* A hang is declared early. A finding is confirmed with its full timeout. */
enum { PATIENCE = 50, LONGEST_SECONDS = 3, OPS_PER_HANG = 1000, LEAST_CAPACITY = 1024 };

void referee_rest(referee *self) {
  if (self->worker)
    worker_free(self->worker);
  self->worker = NULL;
}

const job *referee_run(referee *self, const trace *given) {
  if (!self->worker || given->ops.count > self->capacity) {
    referee_rest(self);
    self->capacity = GH_MAX(2 * given->ops.count, LEAST_CAPACITY);
    self->worker = worker_create(&self->subject, self->capacity, false);
  }
  double deadline = seconds_now() + LONGEST_SECONDS;
  worker_start_trace(self->worker, given, PATIENCE);
  while (worker_is_busy(self->worker) && seconds_now() < deadline && !was_interrupted())
    workers_wait(&self->worker, 1);
  self->gave_up = worker_is_busy(self->worker);
  if (self->gave_up)
    worker_retire(self->worker);
  if (self->books)
    add_job(self->books, worker_job(self->worker));
  return worker_job(self->worker);
}

bool broke_a_clause(const job *run) {
  return run->log.status == GH_VIOLATED && run->log.failure.file[0];
}

static int compare(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

int compare_endings(const job *a, const job *b) {
  if (a->log.status == GH_HELD || b->log.status == GH_HELD)
    return compare(a->log.status == GH_HELD, b->log.status == GH_HELD);
  if (a->performed != b->performed)
    return compare(a->performed, b->performed);
  return compare(a->log.tally.counts[GH_COUNT_CHECKPOINTS],
                 b->log.tally.counts[GH_COUNT_CHECKPOINTS]);
}

static bool is_sooner(void *context, const job *failed) {
  referee *other = context;
  if (!broke_a_clause(failed))
    return false;
  trace same = {0};
  copy_performed(&same, failed);
  bool sooner = compare_endings(failed, referee_run(other, &same)) < 0 && !other->gave_up;
  trace_free(&same);
  return sooner;
}

goal sooner_than(referee *other) {
  return (goal){is_sooner, other};
}

const job *run_from(series *traces, referee *judge, const trace *next) {
  const job *run = referee_run(judge, next);
  bool hung = run->log.status == GH_VIOLATED &&
              strcmp(run->log.failure.invariant, gh_mishap_name(GH_HANG)) == 0;
  traces->spent += hung || judge->gave_up ? OPS_PER_HANG : 0;
  return run;
}

static bool is_wanted(const job *run, goal wanted) {
  return run->log.status == GH_VIOLATED && meets_goal(wanted, run);
}

bool ever_fails(referee *judge, series *traces, goal wanted) {
  bool found = false;
  trace next = {0};
  while (!found && next_trace(traces, &next))
    found = is_wanted(run_from(traces, judge, &next), wanted);
  trace_free(&next);
  return found;
}

finding *follow_up(referee *judge, const job *run, goal wanted) {
  if (!is_wanted(run, wanted))
    return NULL;
  finding *found = finding_create(&judge->subject, run);
  found->goal = wanted;
  if (investigate(found))
    return found;
  finding_free(found);
  referee_rest(judge);
  return NULL;
}

finding *pursue(referee *judge, series *traces, goal wanted) {
  finding *found = NULL;
  trace next = {0};
  while (!found && next_trace(traces, &next))
    found = follow_up(judge, run_from(traces, judge, &next), wanted);
  trace_free(&next);
  return found;
}
