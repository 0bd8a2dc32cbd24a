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

/* These run `body` in a process of its own. It hangs if it still runs after 0.3 s of processor
 * time. */
bool hangs(void (*body)(void));
/* True if it hangs or ends by a signal, and does neither when no request is refused. So a misuse of
 * the runtime in `body` is not taken for the defect. */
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
