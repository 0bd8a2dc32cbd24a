/* Changing a region. state.h has how to read one. All zero is an empty region. */
#ifndef GHOSTHEAP_GHOST_REGION_H
#define GHOSTHEAP_GHOST_REGION_H

#include <ghostheap/state.h>

/* Maps `address`, which is not zero, or with GH_NO_ABS unmaps it. Returns what it mapped to.
 * Unmapping does not disturb a cursor. */
gh_node gh_region_set(gh_region *region, uintptr_t address, gh_node node);
void gh_region_clear(gh_region *region);
void gh_region_assign(gh_region *to, const gh_region *from);
/* If it is empty, gives back the pages that its members took. */
void gh_region_shed(gh_region *region);
void gh_region_free(gh_region *region);

#endif
