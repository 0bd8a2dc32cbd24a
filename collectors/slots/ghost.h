/* The checkpoints and planted faults of slots, which plugin.c names. */
#ifndef COLLECTORS_SLOTS_GHOST_H
#define COLLECTORS_SLOTS_GHOST_H

#include "slots.h"

#include <ghostheap/ghost.h>

#define FAULT(name) GH_FAULT(self->host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->host, name)

enum { ROOTED, SCANNED, MARKED, SWEPT };

enum {
  SKIPS_ROOT_SET,                                    /* one for each */
  SKIPS_EDGE_KIND = SKIPS_ROOT_SET + ROOT_SET_COUNT, /* the same */
  NEWBORN_UNROOTED = SKIPS_EDGE_KIND + EDGE_KIND_COUNT,
  OPERAND_UNROOTED,
  GENERATION_NOT_BUMPED,
  GENERATION_WRAPS,
  GENERATION_NOT_CHECKED,
  INTEGER_TAKEN_FOR_HANDLE,
  CURSOR_NEVER_GOES_BACK,
  SURVIVOR_STAYS_BLACK,
  BLOCK_NEVER_RELEASED,
  DEAD_SLOT_STAYS_CHARGED,
  OUTGROWN_BLOCK_STAYS_CHARGED,
  FAILED_REQUEST_IS_CHARGED,
  COLLECTS_AT_LIMIT,
  FAILS_AT_THRESHOLD,
  LIMIT_IGNORED,
  FLOOR_IGNORED,
  FAILED_GROWTH_FREES_BLOCK,
  FAILED_GROWTH_ADDS_ENTRY,
  FAILED_GROWTH_LEAVES_SCOPE,
  FAILED_NEW_KEEPS_SLOT,
  FAILED_START_LEAKS,
  SHUTDOWN_LEAKS,
  DEEP_TRIM_SPLITS_AN_ENTRY,
  DEEP_RETRY_IS_UNROOTED,
};

/* The heap does nothing to a handle that goes stale. For the model, though, a weak edge has been
 * cleared, so the plugin says which weak boxes hold an object that marking has left white. */
void slots_announce_clearings(const slots *self);

#endif
