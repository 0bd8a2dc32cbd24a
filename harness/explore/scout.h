/* The part of an exploration that runs the collector, and so belongs in a child. */
#ifndef HARNESS_SCOUT_H
#define HARNESS_SCOUT_H

#include "../run/runner.h"
#include "alphabet.h"
#include "codebook.h"

typedef enum merging {
  MERGE_NONE, /* so every sequence is replayed from a fresh heap */
  MERGE_NAMES,
  MERGE_ROOTS, /* as well */
} merging;

extern const char *const merging_names[]; /* it ends with NULL */

typedef struct terrain {
  const subject *subject;
  const alphabet *alphabet;
  merging merging;
} terrain;

typedef enum errand {
  INSPECT, /* check each of the given states */
  EXPAND,  /* and find those that one operation leads to */
  RETRACE, /* follow them from a fresh heap, expand the last, and write down the operations */
} errand;

/* What a scout is to do and what came of it, in memory that a supervisor can read at any time. */
typedef struct orders {
  errand errand;
  uint32_t first; /* the number of the first given state */
  rows given;
  rows found;

  volatile size_t at;      /* the given state that it is at */
  volatile bool is_trying; /* an operation from there */
  uint64_t beyond;         /* results that had too many objects */
  const char *obstacle;    /* NULL, or a constant that says why it could not go on */
  job *job;                /* for its log and its operations */
} orders;

typedef struct scout scout;

/* At any failure or obstacle, these end the process. */
scout *scout_create(const terrain *ground, glossary *shared, orders *desk);
void run_errand(scout *self);

#endif
