/* The types that a trace can allocate in incremental: two that are plain, and four containers. */
#ifndef COLLECTORS_INCREMENTAL_PLUGIN_KINDS_H
#define COLLECTORS_INCREMENTAL_PLUGIN_KINDS_H

#include "incremental.h"

#include <ghostheap/plugin.h>

extern const gh_kind incremental_kinds[6];
extern const gh_edge incremental_edges[1];

/* Returns a descriptor for each kind, in lent memory that it exports as `types`. */
const descriptor *lend_incremental_descriptors(gh_host *host);

uint64_t incremental_object_bytes(uint32_t kind, uint32_t length);

/* `type` is the lent descriptor of `kind`. */
object *allocate_kind(incremental *collector, const descriptor *type, uint32_t kind,
                      uint32_t length);

#endif
