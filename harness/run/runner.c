#include "runner.h"

#include "../search/generator.h"
#include "../system/linux.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

struct runner {
  const subject *subject;
  job *job;
  gh_checker *checker;
  uint32_t register_count;
  generator *generator;
  jmp_buf stopped;
};

runner *runner_create(const subject *checked, job *work) {
  runner *self = gh_allocate(1, sizeof *self);
  self->subject = checked;
  self->job = work;
  self->generator = generator_create();
  return self;
}

static void discard_checker(runner *self) {
  if (self->checker)
    gh_checker_free(self->checker);
}

void runner_free(runner *self) {
  discard_checker(self);
  generator_free(self->generator);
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

static bool has_quota_left(const job *work) {
  return work->log.tally.counts[GH_COUNT_OPERATIONS] < work->batch.quota;
}

static bool next_op(runner *self, gh_op *op) {
  job *work = self->job;
  if (work->batch.quota > 0)
    return has_quota_left(work) && generate_op(self->generator, self->checker, op);
  while (work->taken < work->op_count) {
    *op = work->ops[work->taken++];
    if (gh_checker_applies(self->checker, op))
      return true;
  }
  return false;
}

/* When a failure is to be explained, only the output of the failing operation is of interest. */
static void run_trace(void *context) {
  runner *self = context;
  job *work = self->job;
  work->traces++;
  work->performed = 0;
  gh_checker_start(self->checker, work->header.settings + RUN_SETTING_COUNT, work->header.fault,
                   work->explain);
  for (gh_op op; !work->stop && next_op(self, &op);) {
    work->ops[work->performed++] = op;
    if (work->explain)
      lseek(STDERR_FILENO, 0, SEEK_SET);
    gh_checker_perform(self->checker, &op);
  }
  gh_checker_finish(self->checker);
}

/* A heap whose memory is all lent can be left in any state. Any other has spoilt the process. */
bool run_job(runner *self) {
  job *work = self->job;
  prepare_checker(self);
  if (setjmp(self->stopped))
    return !work->header.collector->close;
  do {
    if (work->batch.quota > 0)
      begin_generating(self->generator, &work->header,
                       (uint64_t[]){work->batch.seed, work->batch.number,
                                    work->batch.first_trace + work->traces});
    call_on_fixed_stack(run_trace, self);
  } while (has_quota_left(work) && !work->stop);
  return true;
}
