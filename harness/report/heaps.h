#ifndef HARNESS_HEAPS_H
#define HARNESS_HEAPS_H

#include <jansson.h>

/* Both heaps of a frame, for a terminal. */
void print_heaps(FILE *out, const json_t *frame);

#endif
