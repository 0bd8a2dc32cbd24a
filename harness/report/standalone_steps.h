/* A recorded run, and the C that makes its callbacks again. */
#ifndef HARNESS_STANDALONE_STEPS_H
#define HARNESS_STANDALONE_STEPS_H

#include "../run/tape.h"
#include "../trace/trace.h"

typedef struct cue {
  size_t first_entry; /* on the tape */
  gh_value loaded;    /* what its target held as the next operation began */
} cue;

typedef struct take {
  trace performed;
  gh_failure failure;
  tape *calls;
  cue *cues; /* one for each operation */
  char *checks;
} take;

/* Defines `replay`, and the finalizers that it needs. The checks come where the run failed. */
void write_steps(FILE *out, const take *run);

#endif
