#ifndef HARNESS_UNTANGLE_H
#define HARNESS_UNTANGLE_H

#include "../trace/trace.h"

#define MOST_UNTANGLED 48

/* Rewrites a trace so that each object has a register of its own from its birth until no register
 * holds it for the last time. Copies and loads then have nothing to do, and go. False if the trace
 * is too long, has too many objects, or has operations that are not followed here. */
bool untangle(const trace *from, trace *to);

#endif
