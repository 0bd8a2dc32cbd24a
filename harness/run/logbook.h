/* Writes down what a collector does during one trace: each collection, a census, and its pauses. */
#ifndef HARNESS_LOGBOOK_H
#define HARNESS_LOGBOOK_H

#include "recorder.h"

enum { MOST_RECORDED = 1 << 20, PAUSE_CLASSES = 32 };

typedef struct amount {
  uint64_t objects;
  uint64_t bytes;
} amount;

typedef struct collection {
  uint64_t operation; /* the one in which it began, from 1 */
  amount marked;
  amount swept;
  uint64_t moved;
  double mark_seconds;
  double sweep_seconds;
  double other_seconds; /* that the plugin's depth does not tell apart */
} collection;

typedef struct headcount {
  amount allocated;
  amount freed;
} headcount;

/* It holds no pointers, so a child can fill it in. All zero is ready for use. */
typedef struct logbook {
  bool sees_frees;
  headcount census[GH_MAX_DECLARED]; /* by kind */
  amount peak;
  uint64_t peak_lent_bytes;
  uint64_t pauses[PAUSE_CLASSES]; /* class i is up to 2^i microseconds */
  double longest_pause;
  double total_pause;
  uint64_t collection_count;
  collection collections[MOST_RECORDED + 1]; /* the last stands for all the rest */
} logbook;

typedef struct clerk {
  logbook *notes;

  const recorder *run;
  amount held;
  collection *current; /* NULL between collections */
  bool is_over;        /* the collector has finished with it */
  gh_phase phase;
  amount outside;                    /* of the space that is being traced */
  uint64_t counts[GH_COUNTER_COUNT]; /* as it began */
  uint64_t lent_bytes;               /* as the callback began */

  double since;
  double pause;
  bool is_working; /* the callback under way does collector's work */
} clerk;

/* Set the clerk's `notes`, and leave the rest zero. */
recording recording_by(clerk *self);

#endif
