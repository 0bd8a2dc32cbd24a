/* Keeps the traces that first showed a feature, and proposes variations and sweeps of them. */
#ifndef HARNESS_GUIDE_H
#define HARNESS_GUIDE_H

#include "decoder.h"
#include "sensor.h"

enum { POOL_SIZE = 4096 };

/* It only grows. All zero is empty. */
typedef struct pool {
  size_t count;
  uint16_t finders[FEATURE_COUNT]; /* a place in `items`, plus one */
  recipe items[POOL_SIZE];
} pool;

/* Moves over the recipes that have a feature which `to` lacks, and empties `from`. */
void merge_pool(pool *to, pool *from);

/* What a batch starts from, and where it leaves what it finds. */
typedef struct feedback {
  const pool *known;
  size_t known_count; /* the rest of it came too late for this batch */
  pool *found;
} feedback;

typedef GH_VECTOR(uint32_t) feature_list;

/* Set `pools`, and leave the rest zero. */
typedef struct guide {
  feedback pools;
  size_t performed;     /* in this trace */
  size_t worth_keeping; /* as far as the last that had a new feature */
  feature_list novelties;
  recipe proposal;
  recipe_step *swept; /* NULL, or the step of that whose number is going up */
} guide;

/* NULL if the next trace is to be made from nothing. */
const recipe *propose(guide *self, const gh_collector *collector, dice *luck);
/* A feature_sink. The caller counts `performed`. */
void note_feature(void *context, uint32_t feature);
/* The trace has held. `refused` is whether any of its requests was. */
void learn_from(guide *self, const trace_header *header, uint64_t habits, const gh_op *ops,
                bool refused);
void guide_free(guide *self);

#endif
