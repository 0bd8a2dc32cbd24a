/* What the fuzz targets of the parsers share. ci/fuzz-parsers builds and runs them. */
#ifndef HARNESS_TESTS_PARSERS_INPUT_H
#define HARNESS_TESTS_PARSERS_INPUT_H

#include <ghostheap/support.h>

/* Each target defines this, and calls `insist` on what must be so for any file at all. */
void try_file(const char *path);

/* Aborts unless it holds. */
void insist(bool holds, const char *detail);
/* A refusal names a file, and a place in it unless the whole file is at fault. */
void insist_on_place(const gh_error *error, const char *path);

#endif
