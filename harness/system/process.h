/* How this process and its children end, and its clock. */
#ifndef HARNESS_PROCESS_H
#define HARNESS_PROCESS_H

#include <ghostheap/support.h>

typedef enum exit_code { EXIT_HELD, EXIT_VIOLATED, EXIT_BAD_INPUT, EXIT_INCONCLUSIVE } exit_code;

/* For a system call that failed: "cannot DEED: REASON". */
_Noreturn void die_of(const char *deed);
/* In a child: running out of memory is from now on told by a call to `report`. */
void report_exhaustion_to(void (*report)(void *context), void *context);

/* After this, Ctrl-C or SIGTERM only makes was_interrupted true. */
void catch_interruptions(void);
bool was_interrupted(void);

/* "was killed by ..." or "exited with ...", for a status from waitpid. The caller frees it. */
char *describe_exit(int status);
/* What has been written to a scratch file, up to `limit` bytes. The caller frees it. */
char *read_scratch_file(int file, size_t limit);

double seconds_now(void);

#endif
