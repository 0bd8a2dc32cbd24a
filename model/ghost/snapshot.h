/* A copy of a state, for old(). */
#ifndef GHOSTHEAP_GHOST_SNAPSHOT_H
#define GHOSTHEAP_GHOST_SNAPSHOT_H

#include <ghostheap/state.h>
#include <ghostheap/support.h>

/* All zero is ready for use. */
typedef struct gh_snapshot {
  gh_state state;
  unsigned char *bytes;
  size_t capacity;
} gh_snapshot;

/* Copies the parts of `state` that `uses`, a set of gh_use, names. */
void gh_snapshot_take(gh_snapshot *snapshot, const gh_state *state, uint32_t uses);
void gh_snapshot_free(gh_snapshot *snapshot);

void gh_state_free(gh_state *state);

#endif
