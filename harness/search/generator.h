/* Makes up traces. It sees what a collector declares and the ghost graph, and nothing else: not
 * its name, its fault or its heap. */
#ifndef HARNESS_GENERATOR_H
#define HARNESS_GENERATOR_H

#include "../trace/trace.h"

#define MAX_GENERATED_OPS 2048

typedef struct generator generator;

generator *generator_create(void);
void generator_free(generator *self);

/* Starts the trace that these three numbers stand for, and chooses its free settings. */
void begin_generating(generator *self, trace_header *header, const uint64_t identity[3]);
/* The next operation, which applies. False when the trace is over. */
bool generate_op(generator *self, const gh_checker *checker, gh_op *op);

#endif
