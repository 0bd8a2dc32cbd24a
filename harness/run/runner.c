#include "runner.h"

#include "../system/linux.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

struct runner {
  const subject *subject;
  job *job;
  gh_checker *checker;
  uint32_t register_count;

  jmp_buf stopped;
};

runner *runner_create(const subject *checked, job *work) {
  runner *self = gh_allocate(1, sizeof *self);
  self->subject = checked;
  self->job = work;

  return self;
}

static void discard_checker(runner *self) {
  if (self->checker)
    gh_checker_free(self->checker);
}

void runner_free(runner *self) {
  discard_checker(self);

  free(self);
}

static void abandon_trace(void *context) {
  longjmp(((runner *)context)->stopped, 1);
}

static void prepare_checker(runner *self) {
  if (self->register_count == register_count_of(&self->job->header))
    return;
  discard_checker(self);
  self->register_count = register_count_of(&self->job->header);
  gh_checker_options options = {.depth = self->subject->depth,
                                .register_count = self->register_count,
                                .unchecked = self->subject->unchecked,
                                .stop = abandon_trace,
                                .context = self};
  self->checker = gh_checker_create(self->subject->plugin->collector, self->subject->spec, options,
                                    &self->job->log);
}

static void open_heap(void *context) {
  runner *self = context;
  const job *work = self->job;
  gh_checker_start(self->checker, work->header.settings + RUN_SETTING_COUNT, work->header.fault,
                   work->explain);
}

static void perform_latest(void *context) {
  runner *self = context;
  gh_checker_perform(self->checker, &self->job->ops[self->job->performed - 1]);
}

static void close_heap(void *context) {
  gh_checker_finish(((runner *)context)->checker);
}

static void begin_trace(runner *self) {
  self->job->traces++;
  self->job->performed = 0;
  call_on_fixed_stack(open_heap, self);
}

/* When a failure is to be explained, only the output of the failing operation is of interest. */
static void perform(runner *self, gh_op op) {
  job *work = self->job;
  work->ops[work->performed++] = op;
  if (work->explain)
    lseek(STDERR_FILENO, 0, SEEK_SET);
  call_on_fixed_stack(perform_latest, self);
}

static void run_given_trace(runner *self) {
  job *work = self->job;
  begin_trace(self);
  for (size_t i = 0; i < work->op_count && !work->stop; i++)
    if (gh_checker_applies(self->checker, &work->ops[i]))
      perform(self, work->ops[i]);
  call_on_fixed_stack(close_heap, self);
}

static bool wants_more(const job *work) {
  return work->log.tally.counts[GH_COUNT_OPERATIONS] < work->batch.quota && !work->stop;
}

static bool perform_generated(void *context, gh_op op) {
  runner *self = context;
  perform(self, op);
  return wants_more(self->job);
}

static void run_batch(runner *self) {
  job *work = self->job;
  const batch *stretch = &work->batch;
  while (wants_more(work)) {
    dice luck = seeded(
        (uint64_t[]){stretch->seed, stretch->number, stretch->first_trace + work->traces}, 3);
    draw_settings(&luck, &work->header);
    begin_trace(self);
    generate_trace(luck, stretch->workload, &work->header, self->checker, perform_generated, self);
    call_on_fixed_stack(close_heap, self);
  }
}

/* A heap whose memory is all lent can be left in any state. Any other has spoilt the process. */
bool run_job(runner *self) {
  prepare_checker(self);
  if (setjmp(self->stopped))
    return !self->job->header.collector->close;
  if (self->job->batch.quota > 0)
    run_batch(self);
  else
    run_given_trace(self);
  return true;
}
