/* Compiles a spec in the current folder, and loads it. */
#ifndef GHOSTHEAP_TESTS_LOADING_H
#define GHOSTHEAP_TESTS_LOADING_H

#include "testing.h"

#include <ghostheap/compiled.h>

const gh_spec *load_spec(const char *path);

#endif
