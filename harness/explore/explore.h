/* Every sequence of operations within bounds, breadth first. */
#ifndef HARNESS_EXPLORE_H
#define HARNESS_EXPLORE_H

#include "../search/account.h"
#include "scout.h"

#define DEEPEST_SAVED 30000
#define DEEPEST_REPLAYED (WIDEST_KEY - 1)

/* Where the exploration has got to. */
typedef struct extent {
  uint64_t states;
  uint64_t depth;  /* every sequence of up to this many operations has held */
  uint64_t beyond; /* operations that held, but led to too many objects to go on from */
  bool complete;   /* no sequence leads to any other state */
} extent;

typedef struct expedition {
  terrain ground;
  uint64_t depth;
  uint64_t widest_level; /* it stops short of a depth that is likely to have more states */
  uint64_t most_bytes;
  double seconds;
  uint32_t jobs;
  void (*on_progress)(const account *books, const extent *reached);
} expedition;

/* `*found` is NULL, or a finding that has been confirmed and is the caller's. An exploration that
 * is cut short raises a doubt. False if the adapter or the spec is unusable. */
bool explore(const expedition *plan, account *books, extent *reached, finding **found,
             gh_error *error);

#endif
