/* All that the program needs from Linux in particular. */
#ifndef HARNESS_LINUX_H
#define HARNESS_LINUX_H

#include <ghostheap/support.h>

#include <sys/types.h>

/* The running executable. The caller frees it. */
char *own_path(void);

/* Starts the program again with address randomisation off, unless it is off already or the system
 * forbids that. Runtimes seed their hashes from addresses. */
void fix_addresses(char **argv);
/* Calls `function` with the stack at an address that the environment's size does not change. */
void call_on_fixed_stack(void (*function)(void *context), void *context);

/* Zeroed, and shared with the children that are forked later. */
void *share_memory(size_t bytes);
void unshare_memory(void *memory, size_t bytes);
/* A file in memory that cannot grow past `bytes`. */
int open_scratch_file(size_t bytes);
/* A child that dies with its parent, leaves Ctrl-C to it and dumps no core. Its standard input is
 * empty and its output goes to `output`, or nowhere if that is negative. */
pid_t fork_child(int output);

/* Has `free` give large blocks back to the system, which glibc otherwise soon stops doing. */
void return_large_blocks(void);

uint32_t count_processors(void);
uint32_t random_seed(void);

#endif
