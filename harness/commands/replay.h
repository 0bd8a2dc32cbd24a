/* What `report` shares with `replay`. */
#ifndef HARNESS_REPLAY_H
#define HARNESS_REPLAY_H

#include "commands.h"

/* The options that change what a trace file says, as a list that ends with NULL. */
path_list overrides_in(const options *given);
/* Of all the clauses together. */
uint64_t count_evaluations(const account *books);

#endif
