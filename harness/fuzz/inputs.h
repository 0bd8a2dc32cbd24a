/* AFL++'s input files, which are recipes. */
#ifndef HARNESS_INPUTS_H
#define HARNESS_INPUTS_H

#include "../commands/setup.h"
#include "../search/search.h"

/* The inputs anywhere under one of AFL++'s folders, if it exists, in order. */
path_list list_inputs(const char *folder);
/* These run one in a fresh process. The caller frees the worker, whose job has the trace. */
worker *run_recipe(const search_plan *plan, const recipe *given);
worker *run_input(const search_plan *plan, const char *path);

/* Is given a worker that has run a seed, and frees it. False is an error. */
typedef bool seed_judge(void *context, worker *ran, gh_error *error);

/* Writes inputs to start from: some random ones, and the collector's traces under --corpus or else
 * those that are shipped. AFL++ cannot start from one that fails, so that goes to the judge
 * instead, unless it is shipped or is expected to fail. */
bool write_seeds(const char *folder, const options *given, const search_plan *plan, uint64_t seed,
                 seed_judge *judge, void *context, gh_error *error);

#endif
