/* Follows the memory that a heap borrows, for a table that wraps a plugin's. One heap at a time. */
#ifndef HARNESS_LOANS_H
#define HARNESS_LOANS_H

#include <ghostheap/plugin.h>

typedef struct loan {
  unsigned char *start;
  size_t bytes;
  gh_node owner; /* zero unless it is watched */
} loan;

/* Call it just before `open`. `ends` is optional, and is told when a watched block is freed. */
void follow_loans(gh_host *host, void (*ends)(gh_node owner));
/* The one after `previous`, which is NULL at first. NULL after the last. */
const loan *next_loan(const loan *previous);
/* Grows whenever memory is lent or given back. */
uint64_t count_loan_changes(void);

#endif
