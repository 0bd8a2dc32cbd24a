/* The checkpoints and planted faults of cheney, which plugin.c names. */
#ifndef COLLECTORS_CHENEY_GHOST_H
#define COLLECTORS_CHENEY_GHOST_H

#include <ghostheap/ghost.h>

enum { COPIED, ROOTED, SCANNED, FINISHED };

enum {
  COPY_HAS_NO_START_BIT,
  STALE_START_BITS,
  LIMIT_IGNORES_HASH,
  EXACT_FIT_REFUSED,
  FIRST_OBJECT_IS_A_ROOT
};

#endif
