/* A mutator that keeps a large heap alive and spreads its work over all of it. Random stores would
 * soon leave almost nothing reachable, so each object also has a register of its own. */
#ifndef HARNESS_LIVE_H
#define HARNESS_LIVE_H

#include "generator.h"

#define MAX_LIVE (UINT64_C(1) << 24)

typedef struct population {
  uint64_t count; /* zero if the search has no such heap */
  bool random;    /* it is a random graph, not a tree */
} population;

/* Gives the header room for the objects. False if a setting cannot be made large enough. */
bool make_room_for(trace_header *header, population objects, gh_error *error);
/* How many operations make it worth building them. */
uint64_t live_trace_length(population objects);

/* The operation that builds them. */
gh_op filling_for(const gh_collector *collector, population objects);
/* Feeds operations to the sink until it wants no more. `written` has a flag for each object, which
 * is set when one of its fields is stored to. */
void generate_live_ops(dice luck, population objects, bool *written, const trace_header *header,
                       const gh_checker *checker, const gh_tally *tally, op_sink *sink,
                       void *context);

#endif
