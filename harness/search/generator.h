/* Makes up traces. It sees what a collector declares and the ghost state, and nothing else: not
 * its name, its fault or its heap. */
#ifndef HARNESS_GENERATOR_H
#define HARNESS_GENERATOR_H

#include "../trace/trace.h"
#include "random.h"

enum { MAX_GENERATED_OPS = 4096, PROGRAM_ROOTS = 8 };

typedef enum workload {
  WORKLOAD_MIXED, /* mostly random, and now and then each of those after that */
  WORKLOAD_UNIFORM,
  WORKLOAD_RANDOM,
  WORKLOAD_LARGE, /* a few random moves on top of a big structure */
  WORKLOAD_TREES,
  WORKLOAD_SPLAY,
  WORKLOAD_QUEUE,
  WORKLOAD_CHAIN,
  WORKLOAD_COUNT,
} workload;

extern const char *const workload_names[WORKLOAD_COUNT + 1];

/* Whether the workloads after WORKLOAD_RANDOM can run. */
bool can_run_programs(const trace_header *header);
/* Chooses the settings that are free. */
void draw_settings(dice *luck, trace_header *header);

/* Performs an operation that applies. Returns whether another is wanted. */
typedef bool op_sink(void *context, const gh_op *op);
/* Feeds one trace to the sink. The checker's heap is fresh. */
void generate_trace(dice luck, workload shape, const trace_header *header,
                    const gh_checker *checker, op_sink *sink, void *context);

#endif
