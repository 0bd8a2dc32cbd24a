/* The two bounds of liveness. What must live is never freed or cleared from a weak field, and what
 * is outside may-live is freed in the end. Between them the collector chooses. */
#ifndef GHOSTHEAP_GHOST_LIVENESS_H
#define GHOSTHEAP_GHOST_LIVENESS_H

#include <ghostheap/state.h>

/* Brings GH_NODE_MUST_LIVE or GH_NODE_MAY_LIVE up to date on every node. */
void gh_mark_live(gh_graph *graph, uint8_t flag);

/* Sets GH_NODE_REFERENCED on what any edge leads to from a root or, if asked, from a held node. */
void gh_mark_referenced(gh_graph *graph, bool from_held);

/* Whether the collector may clear this field or, given a key, remove this entry. */
bool gh_may_clear(gh_graph *graph, gh_node node, uint32_t field);

#endif
