/* Runs traces in this process: one that is written out, or a batch that is made up as it goes. */
#ifndef HARNESS_RUNNER_H
#define HARNESS_RUNNER_H

#include "../search/generator.h"
#include "subject.h"

/* A numbered stretch of a search. Its traces depend on the seed and on their numbers alone. */
typedef struct batch {
  uint64_t seed;
  uint64_t number;
  uint64_t first_trace;
  uint64_t quota; /* of operations */
  workload workload;
} batch;

/* What is to be run, and what came of it. A supervisor can read it while it runs, or after a
 * crash, since an operation is written down before it is performed. */
typedef struct job {
  trace_header header; /* afterwards, that of the latest trace */
  batch batch;         /* with no quota, the job is to run `ops` */
  size_t op_count;
  bool explain;
  volatile bool stop; /* end after this operation */

  gh_log log;
  uint64_t traces;

  size_t performed; /* `ops` now starts with this many that applied */
  gh_op ops[];
} job;

typedef struct runner runner;

runner *runner_create(const subject *checked, job *work);
void runner_free(runner *self);
/* Stops at the first failure. Returns whether the process is fit for another job. */
bool run_job(runner *self);

#endif
