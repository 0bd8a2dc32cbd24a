/* A probe confirms a defect against the runtime itself, with nothing of the checker or the adapter:
 *
 *     cc -I collectors/runtimes/tests collectors/runtimes/tests/probe.c DEFECT.c -lRUNTIME
 *
 * It prints "present" or "absent". */
#ifndef RUNTIMES_TESTS_PROBE_H
#define RUNTIMES_TESTS_PROBE_H

#include <stdbool.h>
#include <stddef.h>

/* Each probe defines this. */
bool shows_defect(void);

/* Runs `body` in a process of its own. True if it ended by a signal, or still ran after 0.3 s of
 * processor time. */
bool crashes(void (*body)(void));

/* As realloc, and zero bytes frees. A block starts as rubbish. A freed one is overwritten, and is
 * never used again. */
void *probe_reallocate(void *data, size_t bytes);
/* Of the requests that grow from now on, grants `granted` and then refuses `refused`. */
void refuse_requests(size_t granted, size_t refused);

size_t count_live_blocks(void);
/* `address` is anywhere inside a block. */
bool was_freed(const void *address);
/* Whether anything was written to a freed block or just past any block, or a block freed twice. */
bool memory_was_damaged(void);

#endif
