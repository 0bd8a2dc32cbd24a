/* It need only notice that the child has died or stalled. Why is for an ordinary worker to say,
 * once the operations are known. */
#include "lane.h"

#include "../system/child.h"
#include "../system/linux.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 10 };

#define JOB_BYTES (sizeof(job) + (LANE_ROWS + 1) * sizeof(gh_op))
#define ROWS_BYTES bytes_of_rows(LANE_ROWS, WIDEST_KEY)

struct lane {
  const terrain *ground;
  glossary *shared;
  orders *desk;
  child child;
  lane_state state;
  uint64_t progress;
  uint64_t stalled; /* milliseconds */
};

lane *lane_create(const terrain *ground, glossary *shared) {
  lane *self = gh_allocate(1, sizeof *self);
  *self = (lane){ground, shared, share_memory(sizeof(orders))};
  self->desk->given.limbs = share_memory(ROWS_BYTES);
  self->desk->found.limbs = share_memory(ROWS_BYTES);
  self->desk->job = share_memory(JOB_BYTES);
  self->desk->job->capacity = LANE_ROWS + 1;
  self->desk->job->header = *ground->alphabet->header;
  return self;
}

void lane_retire(lane *self) {
  end_child(&self->child);
  self->state = LANE_IDLE;
}

void lane_free(lane *self) {
  lane_retire(self);
  unshare_memory(self->desk->given.limbs, ROWS_BYTES);
  unshare_memory(self->desk->found.limbs, ROWS_BYTES);
  unshare_memory(self->desk->job, JOB_BYTES);
  unshare_memory(self->desk, sizeof(orders));
  free(self);
}

orders *orders_of(const lane *self) {
  return self->desk;
}

static _Noreturn void serve(const lane *self) {
  scout *own = scout_create(self->ground, self->shared, self->desk);
  do
    run_errand(own);
  while (pass_turn(self->child) && await_turn(self->child));
  _exit(EXIT_SUCCESS);
}

static void spawn(lane *self) {
  self->child = start_child(-1);
  if (!self->child.id)
    serve(self);
}

void lane_start(lane *self, errand what) {
  orders *desk = self->desk;
  *desk = (orders){what, desk->first, desk->given, {desk->found.limbs}, .job = desk->job};
  desk->job->traces = 0;
  desk->job->performed = 0;
  desk->job->log.status = GH_HELD;
  desk->job->log.evaluating = false;
  desk->job->log.tally = (gh_tally){.surfaces = desk->job->log.tally.surfaces};
  self->state = LANE_BUSY;
  self->stalled = 0;
  if (self->child.id)
    pass_turn(self->child);
  else
    spawn(self);
}

/* Time in the spec is not held against the collector. */
static bool has_hung(lane *self) {
  const job *work = self->desk->job;
  bool is_stuck = work->log.progress == self->progress && !work->log.evaluating;
  self->progress = work->log.progress;
  self->stalled = is_stuck ? self->stalled + TICK_MILLISECONDS : 0;
  return self->stalled >= work->header.settings[SETTING_TIMEOUT];
}

lane_state lane_wait(lane *self) {
  if (self->state != LANE_BUSY)
    return self->state;
  int ready = poll(&(struct pollfd){self->child.channel, POLLIN, 0}, 1, TICK_MILLISECONDS);
  if (ready > 0 && await_turn(self->child)) {
    self->state = LANE_IDLE;
  } else if (ready > 0 || (ready == 0 && has_hung(self))) {
    int status = end_child(&self->child);
    if (ready > 0 && was_killed(status))
      self->desk->obstacle = "A process was killed, as Linux does when memory runs out";
    self->state = LANE_ENDED;
  }
  return self->state;
}
