/* Loads compiled specs. A loaded spec lasts as long as the process. */
#ifndef HARNESS_SPECS_H
#define HARNESS_SPECS_H

#include <ghostheap/spec.h>

/* The spec's C, with the shipped specs there to be imported. The caller frees it. */
char *translate_spec(const char *path, gh_error *error);

bool is_shipped_spec(const char *name);
const gh_spec *load_shipped_spec(const char *name, gh_error *error);
/* Goes through the C compiler, unless the cache has the result. */
const gh_spec *load_spec_file(const char *path, gh_error *error);

#endif
