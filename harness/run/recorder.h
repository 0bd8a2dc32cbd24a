/* Lets a command watch a run from inside the process that performs it. */
#ifndef HARNESS_RECORDER_H
#define HARNESS_RECORDER_H

#include <ghostheap/checker.h>

typedef struct recorder recorder;

/* What is done with a checker's notices. A child works on its own copy of `context`, so whatever is
 * to come back goes through shared memory or a file. */
typedef struct recording {
  void (*take_note)(const recorder *run, gh_notice what, uint32_t detail);
  void (*finish)(const recorder *run); /* optional: the last operation has held */
  void *context;
} recording;

struct recorder {
  recording *notes; /* NULL if no one is watching */
  const gh_collector *collector;
  gh_checker *checker;
  const gh_tally *tally;
  bool has_ghost_calls;
};

/* For gh_checker_options, with a recorder as the observer. */
void record(void *observer, gh_notice what, uint32_t detail);
void end_recording(const recorder *self);

#endif
