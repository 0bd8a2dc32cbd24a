/* The compactor's checkpoints, which plugin.c names. Its faults are those of plugin_faults.h. */
#ifndef COMPACTOR_GHOST_H
#define COMPACTOR_GHOST_H

#include "../parts/faults.h"

/* All but the first two are those of relocation.gcspec. */
enum {
  AT_MARKED,
  AT_CLEARED,
  AT_COLLECTED,
  AT_PLANNING,
  AT_PLANNED,
  AT_COPIED,
  AT_REWRITTEN,
  AT_COMMITTING,
  AT_CONCLUDED,
};

#define FAULT(name) PART_FAULT(self->heap.host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->heap.host, name)

#endif
