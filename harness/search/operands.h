/* Draws operands that suit the heap as the ghost graph has it. */
#ifndef HARNESS_OPERANDS_H
#define HARNESS_OPERANDS_H

#include "../trace/trace.h"
#include "random.h"

/* What one trace keeps to. Traces that each use a few features reach further than traces that all
 * use everything (swarm testing). The masks have a bit for each thing that is favoured. */
typedef struct habits {
  uint32_t first_register;
  uint32_t register_count;
  uint32_t set_share; /* in eighths: how often a root is in a root set */
  uint32_t kinds;
  uint32_t accesses;
  uint32_t edges;
  uint32_t operations;
  uint32_t root_sets;
  uint32_t hazards;
  uint32_t longest;
  uint32_t most_steps;
  bool has_focus;      /* one object is kept, and is the holder of most places */
  uint64_t repertoire; /* the seed of the weights of moves */
} habits;

typedef struct picker {
  dice dice;
  const trace_header *header;
  const gh_graph *graph;
  habits habits;
} picker;

void form_habits(picker *self);
/* Favours everything alike. */
void drop_habits(picker *self);

/* These two try a few times, and then settle for any. */
gh_slot pick_object(picker *self);
gh_slot pick_vacant_register(picker *self);
/* The result need not be valid, or apply. */
gh_op pick_op(picker *self, gh_opcode code);

#endif
