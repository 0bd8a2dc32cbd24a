/* It need only notice that the child has died or stalled. Why is for an ordinary worker to say,
 * once the operations are known. */
#include "lane.h"

#include "../system/linux.h"
#include "../system/process.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 10 };

#define JOB_BYTES (sizeof(job) + (LANE_ROWS + 1) * sizeof(gh_op))
#define ROWS_BYTES bytes_of_rows(LANE_ROWS, WIDEST_KEY)

struct lane {
  const terrain *ground;
  ledger *shared;
  orders *desk;
  pid_t child;
  int channel;
  lane_state state;
  uint64_t progress;
  uint64_t stalled; /* milliseconds */
};

lane *lane_create(const terrain *ground, ledger *shared) {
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
  if (self->child) {
    kill(self->child, SIGKILL);
    waitpid(self->child, NULL, 0);
    close(self->channel);
  }
  self->child = 0;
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

static _Noreturn void serve(const lane *self, int channel) {
  scout *own = scout_create(self->ground, self->shared, self->desk);
  char byte = 0;
  do
    run_errand(own);
  while (write(channel, &byte, 1) == 1 && read(channel, &byte, 1) == 1);
  _exit(EXIT_SUCCESS);
}

static void spawn(lane *self) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    die_of("connect to a child");
  self->child = fork_child(-1);
  if (self->child == 0)
    serve(self, ends[1]);
  close(ends[1]);
  self->channel = ends[0];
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
  if (self->child)
    send(self->channel, "", 1, MSG_NOSIGNAL);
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
  char byte;
  if (self->state != LANE_BUSY)
    return self->state;
  int ready = poll(&(struct pollfd){self->channel, POLLIN, 0}, 1, TICK_MILLISECONDS);
  if (ready > 0 && read(self->channel, &byte, 1) == 1) {
    self->state = LANE_IDLE;
  } else if (ready > 0 || (ready == 0 && has_hung(self))) {
    lane_retire(self);
    self->state = LANE_ENDED;
  }
  return self->state;
}
