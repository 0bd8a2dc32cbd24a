/* A collector with no mind of its own, checked at graph depth against the core spec. Each line of a
 * trace can end in a comment that says what it does inside that operation, after the operation's
 * own effect. Objects are numbered from 1, as they are allocated.
 *
 *     finalize N    free N    clear N FIELD    forget N (its entry)    color N COLOR
 *     phase PHASE   error KIND (in place of the effect)    leak    request    next (round)
 *
 * `borrow` takes a block that cannot be refused, and gives it back. `skipped` says that the
 * operation must not apply. */
#ifndef HARNESS_TESTS_PUPPET_H
#define HARNESS_TESTS_PUPPET_H

#include <ghostheap/checker.h>

/* A test may change its traits and callbacks. Its objects have the fields 0 and 1, the edges `weak`
 * (2), `short` (3), `long` (4) and `meta` (5), and room for one entry. */
extern gh_collector puppet;
extern gh_edge puppet_edges[];

/* The invariant that the trace violates, or "held". */
const char *verdict_on(const char *ops);
/* That of the latest trace. */
extern gh_log puppet_log;
/* The two traces start alike. The first holds, and the second violates `invariant`. */
void expect_neighbours(const char *start, const char *legal, const char *illegal,
                       const char *invariant);

#endif
