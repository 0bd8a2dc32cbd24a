#ifndef HARNESS_SUBJECT_H
#define HARNESS_SUBJECT_H

#include "plugins.h"

#include <ghostheap/compiled.h>

/* What is checked, and against what. */
typedef struct subject {
  const plugin *plugin;
  const gh_spec *spec;
  const char *spec_path; /* NULL unless the user named it */
  gh_depth depth;
  bool unchecked;
} subject;

/* Fills in `spec`. Unless the user named one, it is the collector's own NAME.gcspec, which is
 * shipped or lies beside its plugin. With none, or below the collector's depth of memory, it is the
 * core spec. */
bool choose_spec(subject *self, gh_error *error);

#endif
