/* Large arrays that are read all over, for which a miss in the TLB costs as much as one in the
 * cache. */
#ifndef GHOSTHEAP_SUPPORT_TABLES_H
#define GHOSTHEAP_SUPPORT_TABLES_H

#include <stddef.h>

/* A hint, for memory that has not been touched yet. */
void gh_prefer_huge_pages(void *start, size_t bytes);
/* As gh_allocate. What is never written takes no memory. */
void *gh_allocate_table(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
