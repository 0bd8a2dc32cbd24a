#include "runner.h"

#include "../system/linux.h"
#include "recorder.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHORT_TRACE = 256 };

struct runner {
  const subject *subject;
  job *job;
  gh_checker *checker;
  uint32_t register_count;
  bool stress;
  const gh_op *op; /* the one being performed */
  bool *written;   /* by live object */
  bool spoilt;     /* a heap has left something behind in this process */
  jmp_buf stopped;
  recorder recorder;
  dice luck;          /* for the trace under way */
  const recipe *plan; /* NULL unless it follows one */
  sensor sensor;
};

runner *runner_create(const subject *checked, job *work) {
  runner *self = gh_allocate(1, sizeof *self);
  self->subject = checked;
  self->job = work;
  work->guide.novelties = (feature_list){0};
  return self;
}

static void discard_checker(runner *self) {
  if (self->checker)
    gh_checker_free(self->checker);
  self->checker = NULL;
}

void runner_free(runner *self) {
  discard_checker(self);
  guide_free(&self->job->guide);
  sensor_free(&self->sensor);
  free(self->written);
  free(self);
}

static void abandon_trace(void *context) {
  runner *self = context;
  self->spoilt |= self->job->header.collector->close != NULL;
  longjmp(self->stopped, 1);
}

static void prepare_checker(runner *self) {
  const subject *checked = self->subject;
  bool stress = self->job->header.settings[SETTING_STRESS];
  if (self->register_count == register_count_of(&self->job->header) && self->stress == stress)
    return;
  self->stress = stress;
  discard_checker(self);
  self->register_count = register_count_of(&self->job->header);
  gh_checker_options options = {.depth = checked->depth,
                                .register_count = self->register_count,
                                .checking = checked->checking,
                                .stress = stress,
                                .stores = self->job->without_hooks ? NULL : checked->build->stores,
                                .stop = abandon_trace,
                                .context = self,
                                .notice = checked->recording ? record : NULL,
                                .observer = &self->recorder};
  self->checker =
      gh_checker_create(checked->build->collector, checked->spec, options, &self->job->log);
  self->recorder = (recorder){checked->recording, checked->build->collector, self->checker,
                              &self->job->log.tally, checked->depth == GH_DEPTH_GHOST};
}

static void open_heap(void *context) {
  runner *self = context;
  const job *work = self->job;
  self->spoilt |= (work->header.collector->traits & GH_ONE_HEAP) != 0;
  gh_checker_start(self->checker, work->header.settings + RUN_SETTING_COUNT, work->header.fault,
                   work->explain);
}

static void perform_op(void *context) {
  runner *self = context;
  self->job->guide.performed = self->job->performed;
  if (self->sensor.sink)
    sense_before(&self->sensor, self->op);
  gh_checker_perform(self->checker, self->op);
  if (self->sensor.sink)
    sense_after(&self->sensor, self->op);
}

static void close_heap(void *context) {
  gh_checker_finish(((runner *)context)->checker);
}

static bool wants_more(const job *work) {
  return work->log.tally.counts[GH_COUNT_OPERATIONS] < work->batch.quota && !work->stop;
}

/* When a failure is to be explained, only the output of the failing operation is of interest.
 * Dropping the rest takes a system call, so a long trace does it less often. */
static bool perform(void *context, const gh_op *op) {
  runner *self = context;
  job *work = self->job;
  size_t index = work->performed++;
  if (index < work->capacity)
    work->ops[index] = *op;
  if (work->explain && (index < SHORT_TRACE || index % SHORT_TRACE == 0))
    lseek(STDERR_FILENO, 0, SEEK_SET);
  self->op = op;
  call_on_fixed_stack(perform_op, self);
  return wants_more(work);
}

static void perform_given(runner *self) {
  const job *work = self->job;
  for (size_t i = 0; i < work->given_count && !work->stop; i++)
    if (gh_checker_applies(self->checker, &work->given[i]))
      perform(self, &work->given[i]);
}

/* A register only ever changes one object for another, so the two ends have the least alive. */
static void perform_live(runner *self, dice luck) {
  job *work = self->job;
  population objects = work->batch.live;
  free(self->written);
  self->written = gh_allocate(objects.count, sizeof *self->written);
  gh_op filling = filling_for(work->header.collector, objects);
  bool more = perform(self, &filling) && perform(self, &(gh_op){.code = GH_OP_COLLECT});
  work->figures = (live_figures){gh_checker_count_live(self->checker), 0};
  if (!more || work->figures.least_live < objects.count)
    return;
  generate_live_ops(luck, objects, self->written, &work->header, self->checker, perform, self);
  work->figures.least_live = GH_MIN(work->figures.least_live, gh_checker_count_live(self->checker));
}

static void attempt_trace(runner *self) {
  job *work = self->job;
  const batch *stretch = &work->batch;
  work->performed = 0;
  sense_new_heap(&self->sensor);
  call_on_fixed_stack(open_heap, self);
  if (stretch->quota == 0)
    perform_given(self);
  else if (stretch->live.count > 0)
    perform_live(self, self->luck);
  else if (self->plan)
    follow_recipe(self->plan, &work->header, self->checker, perform, self);
  else
    generate_trace(self->luck, stretch->workload, &work->header, self->checker, perform, self);
  end_recording(&self->recorder);
  call_on_fixed_stack(close_heap, self);
}

static void plan_trace(runner *self) {
  job *work = self->job;
  const batch *stretch = &work->batch;
  uint64_t identity[] = {stretch->seed, stretch->number, stretch->first_trace + work->traces};
  self->luck = seeded(identity, GH_COUNT_OF(identity));
  self->plan = stretch->recipe;
  if (stretch->pools.found && stretch->workload == WORKLOAD_MIXED)
    self->plan = propose(&self->job->guide, work->header.collector, &self->luck);
  if (self->plan)
    adopt_settings(self->plan, &work->header);
  else if (stretch->quota > 0 && stretch->live.count == 0)
    draw_settings(&self->luck, &work->header);
}

static void attempt_until_stopped(runner *self) {
  if (!setjmp(self->stopped))
    attempt_trace(self);
}

static void run_trace(runner *self) {
  gh_log *log = &self->job->log;
  uint64_t counts[GH_COUNTER_COUNT];
  memcpy(counts, log->tally.counts, sizeof counts);
  self->job->traces++;
  plan_trace(self);
  attempt_until_stopped(self);
  if (log->must_repeat) {
    memcpy(log->tally.counts, counts, sizeof counts);
    attempt_until_stopped(self);
  }
  for (size_t i = 0; self->written && i < self->job->batch.live.count; i++)
    self->job->figures.objects_written += self->written[i];
  if (self->job->guide.pools.found && log->status == GH_HELD)
    learn_from(&self->job->guide, &self->job->header,
               self->plan ? self->plan->habits : self->luck.state, self->job->ops,
               log->tally.counts[GH_COUNT_REFUSED] != counts[GH_COUNT_REFUSED]);
}

static void prepare_feedback(runner *self) {
  const batch *stretch = &self->job->batch;
  self->job->guide.pools = stretch->pools;
  self->sensor.checker = self->checker;
  self->sensor.tally = &self->job->log.tally;
  self->sensor.sink = stretch->pools.found ? note_feature : stretch->feel;
  self->sensor.context = &self->job->guide;
}

bool is_unfinished(const job *work) {
  bool is_single = work->batch.live.count > 0 || work->batch.recipe;
  return work->log.status == GH_HELD && wants_more(work) && !is_single;
}

bool run_job(runner *self) {
  prepare_checker(self);
  prepare_feedback(self);
  do
    run_trace(self);
  while (is_unfinished(self->job) && !self->spoilt);
  return !self->spoilt;
}

void runner_settle_hooks(runner *self) {
  if (self->checker)
    gh_checker_settle_hooks(self->checker);
}
