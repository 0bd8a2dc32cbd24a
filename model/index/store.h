/* The indexes of index.h: when they are built, and where they are kept. */
#ifndef GHOSTHEAP_INDEX_STORE_H
#define GHOSTHEAP_INDEX_STORE_H

#include <ghostheap/compiled.h>

void gh_indexing_init(gh_indexing *indexing);
void gh_indexing_free(gh_indexing *indexing);

#endif
