/* A counterexample as a C program that needs only the adapter's source and its runtime. The program
 * makes the callbacks that the checker made, and then checks what the model expected of them. */
#ifndef HARNESS_STANDALONE_H
#define HARNESS_STANDALONE_H

#include "../search/finding.h"

/* A failure that only its own spec can see is carried on to harm, if a search finds any. If none is
 * found there is a warning. `found` is NULL for a trace that holds, which is an error. */
bool write_standalone(FILE *out, const finding *found, gh_error *error);

#endif
