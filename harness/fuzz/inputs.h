/* AFL++'s input files, which are recipes. */
#ifndef HARNESS_INPUTS_H
#define HARNESS_INPUTS_H

#include "../commands/setup.h"
#include "../search/search.h"

/* The inputs in one of AFL++'s folders, if it exists, in order. */
path_list list_inputs(const char *folder);
/* These run one in a fresh process. The caller frees the worker, whose job has the trace. */
worker *run_recipe(const search_plan *plan, const recipe *given);
worker *run_input(const search_plan *plan, const char *path);

/* Writes inputs to start from: some random ones, and the collector's traces under --corpus or else
 * those that are shipped. One that fails is left out, since AFL++ cannot start from it. */
bool write_seeds(const char *folder, const options *given, const search_plan *plan, uint64_t seed,
                 gh_error *error);

#endif
