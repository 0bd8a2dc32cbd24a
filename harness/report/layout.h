/* One layout of the abstract graph for a whole film, so that each object keeps its place. */
#ifndef HARNESS_LAYOUT_H
#define HARNESS_LAYOUT_H

#include "film.h"

/* Graphviz's own `bb`, the `pos` and `width` of each of `nodes`, and the `pos` and `lp` of each of
 * `edges`. A node is "n3" or, for a root, "r0". An edge is "n3:1:n4" or "r0:0:n3". If the film has
 * very many edges, those that are furthest from its wanted frame are left out. NULL is an error,
 * whose message is a cause. */
json_t *lay_out(const film *made, gh_error *cause);

#endif
