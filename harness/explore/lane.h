/* A scout in a supervised child. */
#ifndef HARNESS_LANE_H
#define HARNESS_LANE_H

#include "scout.h"

enum { LANE_ROWS = MOST_LETTERS }; /* that can be given, or found */

typedef struct lane lane;

typedef enum lane_state {
  LANE_IDLE,
  LANE_BUSY,
  LANE_ENDED, /* by a failure, an obstacle, a crash or a hang; its orders say where */
} lane_state;

lane *lane_create(const terrain *ground, glossary *shared);
void lane_free(lane *self);
/* Ends the child at once, and leaves the lane idle. */
void lane_retire(lane *self);

/* Only while it is not busy may they be changed. */
orders *orders_of(const lane *self);
/* Clears what came of the last errand, and starts on the given states. */
void lane_start(lane *self, errand what);
/* Waits until it is no longer busy, or for a moment. */
lane_state lane_wait(lane *self);

#endif
