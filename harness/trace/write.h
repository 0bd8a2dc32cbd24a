#ifndef HARNESS_WRITE_H
#define HARNESS_WRITE_H

#include "trace.h"

/* With no line end. */
void write_op(FILE *out, const trace_header *header, const gh_op *op);
void write_setting_value(FILE *out, const gh_setting *setting, uint64_t value);
/* A line for the fault and for each setting that is not at its standard, each after `indent`. */
void write_choices(FILE *out, const trace_header *header, const char *indent);
/* The whole of a trace file. The caller frees it. */
char *trace_text(const trace *self);
/* Writes it into a folder, under a name that no other trace has. The caller frees `*path`. */
bool save_trace(const trace *self, const char *folder, const char *label, char **path,
                gh_error *error);

#endif
