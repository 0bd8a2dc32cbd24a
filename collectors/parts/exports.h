/* Shows the state of the shared parts to their specs, under the names that those use. */
#ifndef COLLECTORS_EXPORTS_H
#define COLLECTORS_EXPORTS_H

#include "gray_set.h"
#include "lend.h"

struct marked_memory;
struct sweeper;

#define MARK_STACK_SETTING                                                                         \
  {                                                                                                \
    .name = "mark-stack", .description = "how many objects the mark stack has room for",           \
    .standard = 16, .min = 1, .search_max = 16, .max = 4096                                        \
  }

/* Exports `heap`, `tags` and `mark_stack`. */
struct marked_memory lend_marked_memory(gh_host *host, size_t heap_words, size_t stack_capacity);

/* For gray.gcspec. The stack is lent as `mark_stack`. */
void export_gray_set(gh_host *host, const gray_set *gray);

/* For freespace.gcspec. */
void export_sweeper(gh_host *host, const struct sweeper *sweep);

#endif
