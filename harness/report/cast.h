/* Which objects and fields a report shows, when it has no room for all. */
#ifndef HARNESS_CAST_H
#define HARNESS_CAST_H

#include "clues.h"

enum { LARGEST_CAST = 100000 };

/* It holds no pointers, so a child can fill it in. */
typedef struct cast {
  size_t count;
  gh_node nodes[LARGEST_CAST]; /* in order; some may not exist yet, or ever */
  size_t link_count;
  link_place links[LARGEST_CAST]; /* that are shown however many fields their holder has */
} cast;

/* The first objects that will be allocated. */
void cast_the_first(cast *self, size_t count);
/* The neighbourhood of `centre`, which may be GH_NO_ABS, then of the witness, then of the roots. */
void cast_around(cast *self, size_t count, const gh_graph *graph, gh_node centre,
                 const clues *witness);

/* NULL if it is not a member. */
const gh_node *find_in_cast(const cast *self, gh_node node);

/* A node's fields or, for GH_NO_ABS, the roots. */
gh_values links_of(const gh_graph *graph, gh_node holder);

typedef GH_VECTOR(uint32_t) index_list;
/* Which of those to show, in order: about `most`, and no root that is nil. The caller frees it. */
index_list links_shown(const cast *self, const gh_graph *graph, gh_node holder, size_t most);

#endif
