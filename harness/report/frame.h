/* Both heaps at one moment, as JSON. docs/reports.md has the keys. */
#ifndef HARNESS_FRAME_H
#define HARNESS_FRAME_H

#include "../run/subject.h"
#include "cast.h"

#include <jansson.h>

typedef struct viewfinder {
  gh_checker *checker;
  const subject *subject;
  uint32_t register_count;
  const cast *cast;
  size_t most_fields;
  const bool *is_born;  /* by place in the cast; a node exists a little before its object does */
  bool judges_liveness; /* which takes a pass over the graph */
} viewfinder;

json_t *frame_json(const viewfinder *view);
json_t *clues_json(const clues *witness);

#endif
