#ifndef HARNESS_DISTIL_H
#define HARNESS_DISTIL_H

#include "inputs.h"

/* Writes into the folder of --distil, as traces, a few inputs that cover all that the queues do. */
bool distil(const path_list *queues, const options *given, const search_plan *plan, size_t *count,
            gh_error *error);

#endif
