#ifndef HARNESS_GRAPHVIZ_H
#define HARNESS_GRAPHVIZ_H

#include <ghostheap/support.h>

/* Lays out a graph with `dot`, in one of its formats. The caller frees the text. NULL is an error,
 * whose message is a cause. */
char *run_graphviz(const char *graph, const char *format, gh_error *cause);

#endif
