/* Turns what each operation meets and does into features: numbers that stand for a situation. They
 * come from the ghost state, so a collector need not be instrumented. */
#ifndef HARNESS_SENSOR_H
#define HARNESS_SENSOR_H

#include <ghostheap/checker.h>

enum { FEATURE_COUNT = 1 << 15 };

typedef void feature_sink(void *context, uint32_t feature);

typedef struct biography {
  uint32_t born; /* after how many collections */

  uint8_t most_entries;
  uint8_t latest; /* what it was last an operand of */
} biography;

/* Set the first four, and leave the rest zero. */
typedef struct sensor {
  const gh_checker *checker;
  const gh_tally *tally;
  feature_sink *sink;
  void *context;
  GH_VECTOR(biography) lives; /* by node */
  uint64_t counts[GH_COUNTER_COUNT];
  uint64_t situation;
  uint32_t collections;
  uint32_t threats; /* a bit for each kind of refusal or urging that is still to come */
  uint64_t steps;   /* since the latest of those */
} sensor;

void sense_new_heap(sensor *self);
/* These go around an operation. */
void sense_before(sensor *self, const gh_op *op);
void sense_after(sensor *self, const gh_op *op);
void sensor_free(sensor *self);

#endif
