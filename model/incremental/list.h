/* The members of a collector's linked list, and where each led when it was last visited. */
#ifndef GHOSTHEAP_INCREMENTAL_LIST_H
#define GHOSTHEAP_INCREMENTAL_LIST_H

#include <ghostheap/state.h>
#include <ghostheap/support.h>

/* All zero is empty. */
typedef struct gh_list {
  gh_region members; /* a place in `links`, plus one */
  GH_VECTOR(uint64_t) links;
  size_t unused; /* the first of a chain of places that were given up, plus one */
} gh_list;

/* NULL unless it is a member. */
uint64_t *gh_link_of(const gh_list *list, uint64_t address);
/* It leads nowhere at first. */
void gh_admit(gh_list *list, uint64_t address);
/* Returns where it led. */
uint64_t gh_dismiss(gh_list *list, uint64_t address);
void gh_list_clear(gh_list *list);
void gh_list_free(gh_list *list);

#endif
