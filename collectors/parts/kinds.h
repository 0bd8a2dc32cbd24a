/* The types that a trace can allocate: each as the ghost model sees it, and as a descriptor. The
 * two are written separately, and the spec checks that they agree. */
#ifndef COLLECTORS_KINDS_H
#define COLLECTORS_KINDS_H

#include "object.h"

#include <ghostheap/plugin.h>

enum { KIND_COUNT = 14, MAX_RANK = 3 };

extern const gh_kind kinds[KIND_COUNT];

/* An array's first extent is the length in the trace, and each of the others is 2. */
typedef struct dimensions {
  uint32_t extents[MAX_RANK];
} dimensions;

dimensions dimensions_of(uint32_t length);

/* Returns a descriptor for each kind, in lent memory that it exports as `types` and `tables`. */
const descriptor *lend_descriptors(gh_host *host);

uint64_t kind_object_bytes(uint32_t kind, uint32_t length);

#endif
