#ifndef HARNESS_READ_OP_H
#define HARNESS_READ_OP_H

#include "trace.h"
#include "words.h"

/* Reads a line as a valid operation. */
bool read_op(const line *text, const trace_header *header, gh_op *op, gh_error *error);

#endif
