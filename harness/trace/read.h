/* Reads a trace file. Its operations depend on its collector, so that is found first. */
#ifndef HARNESS_READ_H
#define HARNESS_READ_H

#include "trace.h"
#include "words.h"

/* A word of the header, kept with its line so that an error can point to it. */
typedef struct mention {
  line line;
  size_t index;
} mention;

static inline const word *mentioned(const mention *self) {
  return &self->line.words[self->index];
}

bool read_collector_name(const gh_source *source, mention *name, gh_error *error);
/* `expected` is the invariant that the trace must violate, or an empty word if it must hold. The
 * caller frees the trace either way. */
bool read_trace(const gh_source *source, const gh_collector *collector, trace *result,
                mention *expected, gh_error *error);

#endif
