/* A spec is refused with a place, or else every translation of it succeeds. */
#include "input.h"

#include <ghostheap/spec.h>

#include <stdlib.h>

#define LIBRARY "specs" /* the script runs it from the top of the checkout */

/* The headers that a compiled spec starts with are only copied, so they are left out. */
const char gh_compiled_prelude[] = "";

static void study(const char *path, gh_instruments instruments) {
  gh_study own = {.file = path, .root = path, .instruments = instruments};
  gh_error error;
  insist(gh_spec_study(&own, LIBRARY, &error), error.message);
  gh_study_free(&own);
}

void try_file(const char *path) {
  gh_error error;
  char *code = gh_spec_compile(path, LIBRARY, &error);
  if (!code) {
    insist_on_place(&error, path);
    return;
  }
  char *remarks = gh_spec_lint(path, LIBRARY, &error);
  insist(remarks, error.message);
  study(path, GH_PROBES);
  study(path, GH_MUTANTS);
  free(remarks);
  free(code);
}
