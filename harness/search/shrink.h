#ifndef HARNESS_SHRINK_H
#define HARNESS_SHRINK_H

#include "../trace/trace.h"

/* Whether a candidate fails in the same way. If so, this drops from it the operations that did not
 * apply and those after the failure. */
typedef bool shrink_oracle(void *context, trace *candidate);

/* Replaces a failing trace with the simplest one that can be found from it. The effort is bounded,
 * and does not depend on the clock. */
void shrink(trace *failing, shrink_oracle *fails, void *context);

#endif
