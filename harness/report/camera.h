/* Follows a run from moment to moment: each checkpoint, finalizer and checked callback, and the
 * failure. In a first run it finds the moment that is wanted and chooses a cast there. In a second
 * it writes that cast's frames. */
#ifndef HARNESS_CAMERA_H
#define HARNESS_CAMERA_H

#include "../run/recorder.h"
#include "frame.h"

#define LAST_OPERATION UINT64_MAX

/* With more objects than this in it, no frame is taken but the wanted one. */
enum { LARGEST_FILMED = 256 };

typedef struct step {
  uint64_t operation; /* from 1; zero is the opening of the heap */
  uint64_t part;      /* from 1; in a request, zero is the last */
} step;

typedef struct shot_list {
  step wanted;
  gh_node centre; /* or GH_NO_ABS */
  size_t most_objects;
  size_t most_fields;
  uint64_t before; /* so many moments are filmed before it, and the ends of so many operations */
  uint64_t after;
} shot_list;

/* What the first run finds out. It is shared memory, so it outlasts a crash. */
typedef struct bearings {
  step latest;
  uint64_t latest_moment; /* they count from 1 */
  size_t latest_nodes;
  step found;
  uint64_t found_moment; /* zero if it never came */
  cast cast;
} bearings;

typedef struct camera {
  const shot_list *shots;
  const subject *subject;
  uint32_t register_count;
  bearings *bearings;
  FILE *reel; /* NULL in the first run; then each frame is a JSON value in it */

  const recorder *run;
  step now;
  uint64_t moment;
  bool is_filmed;  /* that moment */
  bool is_at_rest; /* nothing has happened since */
  bool is_shut;    /* a shutdown has begun, so the roots keep nothing alive */
  bool *is_born;   /* by place in the cast */
} camera;

/* Set the camera's first five members, and leave the rest zero. */
recording recording_with(camera *self);

#endif
