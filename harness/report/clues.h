/* What a witness points at, for a picture to mark. */
#ifndef HARNESS_CLUES_H
#define HARNESS_CLUES_H

#include <ghostheap/sight.h>

/* A field or, with no holder, a root. */
typedef struct link_place {
  gh_node holder;
  uint32_t index;
} link_place;

typedef struct clues {
  gh_nodes suspects; /* each once, in the witness's order */
  gh_nodes path;     /* on the way from a root to the first of them */
  GH_VECTOR(uintptr_t) addresses;
  gh_node finalizing; /* or GH_NO_ABS */
  bool has_edge;
  link_place edge;          /* the innermost that the witness names */
  uintptr_t holder_address; /* zero unless it also says which copy of the holder is meant */
} clues;

/* For a run that has just stopped with a violation. */
clues gather_clues(const gh_checker *checker);
void clues_free(clues *self);

#endif
