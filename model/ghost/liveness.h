/* The two bounds of liveness. What must live is never freed or cleared from a weak field, and what
 * is outside may-live is freed in the end. Between them the collector chooses. */
#ifndef GHOSTHEAP_GHOST_LIVENESS_H
#define GHOSTHEAP_GHOST_LIVENESS_H

#include <ghostheap/state.h>

/* Brings GH_NODE_MUST_LIVE, GH_NODE_MAY_LIVE or GH_NODE_MUST_KEEP up to date on every node. */
void gh_mark_live(gh_graph *graph, uint16_t flag);

/* Sets GH_NODE_REFERENCED on what any edge leads to from a root, from a node that has a finalizer
 * or, if asked, from a held node. */
void gh_mark_referenced(gh_graph *graph, bool from_held);
/* The same, from the roots alone. */
void gh_mark_obtainable(gh_graph *graph);

/* Sets GH_NODE_HELD_BACK on what surely, or else possibly, keeps its finalizer from running: what
 * the roots lead to and, if asked, what the fields of a node that has a finalizer lead to. */
void gh_mark_held_back(gh_graph *graph, bool surely, bool by_finalizable);

/* Whether the collector may clear this field or, given a key, remove this entry. */
bool gh_may_clear(gh_graph *graph, gh_node node, uint32_t field);

/* Fills `to` with `from`, and with what strong edges lead to from there within `through`. */
const gh_region *gh_reach(gh_region *to, const gh_graph *graph, const gh_region *from,
                          const gh_region *through);

#endif
