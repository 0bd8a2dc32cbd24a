#ifndef HARNESS_DEBUGGER_H
#define HARNESS_DEBUGGER_H

#include <stdbool.h>

/* Whether a debugger, or anything else that traces, is attached to this process. */
bool is_being_traced(void);
/* A debugger stops here as at a breakpoint. Under anything else, nothing happens. */
void stop_in_debugger(void);

#endif
