/* Every state that has been reached, numbered in the order of reaching. */
#ifndef HARNESS_VISITED_H
#define HARNESS_VISITED_H

#include "../system/bulk.h"
#include "rows.h"

/* Start with only `most_bytes` set. */
typedef struct visited {
  uint64_t most_bytes;
  rows states;
  bulk storage;
  bulk table;
} visited;

/* Adds those that are new, in order, and may widen `found`, which has room for that. False if
 * memory has run out; the states that were there can then still be read. */
bool visit_all(visited *self, rows *found);
void visited_free(visited *self);

#endif
