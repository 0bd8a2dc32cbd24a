/* Shows the state of the shared parts to their specs, under the names that those use. */
#ifndef COLLECTORS_EXPORTS_H
#define COLLECTORS_EXPORTS_H

#include "gray_set.h"
#include "lend.h"

struct sweeper;

/* For gray.gcspec. The stack is lent as `mark_stack`. */
void export_gray_set(gh_host *host, const gray_set *gray);

/* For freespace.gcspec. */
void export_sweeper(gh_host *host, const struct sweeper *sweep);

#endif
