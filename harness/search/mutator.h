/* What the ways of making up a trace share. */
#ifndef HARNESS_MUTATOR_H
#define HARNESS_MUTATOR_H

#include "generator.h"
#include "operands.h"

typedef struct mutator {
  picker picker;
  const gh_checker *checker;
  op_sink *sink;
  void *context;
  uint32_t ops_left;
  bool stopped; /* the sink wants no more */
} mutator;

/* generator.c. It has formed its habits, and has room for the longest trace. */
mutator start_mutator(dice luck, const trace_header *header, const gh_checker *checker,
                      op_sink *sink, void *context);
/* Brings any damage to light. */
void make_ending(mutator *self);
/* Performs the operation if it is valid, applies, and the trace has room. */
bool attempt(mutator *self, gh_op op);
bool copy_root(mutator *self, gh_slot target, gh_slot source);
bool unroot(mutator *self, gh_slot slot);

/* moves.c. Goes on until it has made that many, or the trace is full. */
void make_random_moves(mutator *self, uint32_t count);

/* programs.c. The kinds that programs can be built of, as a mask. */
uint32_t linkable_kinds(const gh_collector *collector);
/* Keeps about `size` objects alive, until the trace is full. */
void run_program_shaped(mutator *self, workload shape, uint32_t size);

#endif
