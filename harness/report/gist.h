#ifndef HARNESS_GIST_H
#define HARNESS_GIST_H

#include <jansson.h>

/* A sentence or two on how the failing edge, or else each object in the witness, stands in the
 * frame of a failure. It may be empty. The caller frees it. */
char *gist_of(const json_t *frame);

#endif
