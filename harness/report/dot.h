#ifndef HARNESS_DOT_H
#define HARNESS_DOT_H

#include <jansson.h>

/* One frame as a graph for Graphviz, under the trace and the verdict. The caller frees it. */
char *dot_text(const json_t *dossier, const json_t *frame);

#endif
