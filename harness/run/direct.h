/* Runs a trace in this very process, for a debugger, a profiler or a core dump. Nothing supervises
 * it: a crash or a hang is the program's own. */
#ifndef HARNESS_DIRECT_H
#define HARNESS_DIRECT_H

#include "runner.h"

/* Under a debugger, a child first finds the operation that fails, and this process stops just
 * before it. What the collector prints goes to standard error. The caller frees the job. */
job *run_directly(const subject *checked, const trace *given);

#endif
