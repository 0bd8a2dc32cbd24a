/* Loads compiled specs. A loaded spec lasts as long as the process. */
#ifndef HARNESS_SPECS_H
#define HARNESS_SPECS_H

#include <ghostheap/spec.h>

typedef char *spec_translator(const char *path, const char *library, gh_error *error);
/* With the shipped specs there to be imported. The caller frees the text. */
char *translate_spec(const char *path, spec_translator *translator, gh_error *error);

bool is_shipped_spec(const char *name);
const gh_spec *load_shipped_spec(const char *name, gh_error *error);
/* Goes through the C compiler, unless the cache has the result. */
const gh_spec *load_spec_file(const char *path, gh_error *error);

/* gh_spec_study, with the shipped specs there to be imported. */
bool study_spec(gh_study *study, gh_error *error);
const gh_spec *load_studied_spec(const gh_study *study, gh_panel *panel, gh_error *error);

#endif
