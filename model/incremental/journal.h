/* What has changed since the checker last looked. It keeps a mirror of the state as it was then,
 * which is also what old() reads. Changes to memory are observed, never taken on the collector's
 * word: they are found by comparing with the mirror, everywhere or where store hooks point. */
#ifndef GHOSTHEAP_INCREMENTAL_JOURNAL_H
#define GHOSTHEAP_INCREMENTAL_JOURNAL_H

#include "../ghost/graph.h"
#include "../ghost/snapshot.h"
#include "tracker.h"

#include <ghostheap/runtime.h>
#include <ghostheap/stores.h>

#define GH_WORD sizeof(uint64_t)

typedef struct gh_remapping {
  bool in_r2;
  uintptr_t address;
  gh_node before;
} gh_remapping;

/* Some words of a memory, by their offsets. */
typedef struct gh_stretch {
  size_t memory;
  size_t offset;
  size_t end;
} gh_stretch;

/* A part of the address space that was stored to of late, and a bit for each memory in it. */
typedef struct gh_zone {
  uintptr_t number;
  uint64_t memories;
} gh_zone;

enum { GH_ZONES = 64 };

typedef struct gh_journal {
  const gh_state *state;
  gh_snapshot *mirror;
  uint32_t mirrored; /* a set of gh_use */
  gh_tracker *tracker;
  gh_builder *builder;
  gh_store_log *hooks; /* NULL if there are none, or they have proved blind */
  bool follows_hooks;  /* until the next upheaval */

  uint64_t variables; /* a bit for each memory of up to a word */
  uint64_t ranges;    /* and for each of the others */

  bool upheaval; /* too much has changed to list, so the rest is not kept up */

  bool blind; /* the hooks have missed a store */
  GH_VECTOR(gh_change) words;
  GH_VECTOR(gh_remapping) cells;
  GH_VECTOR(gh_stretch) stretches; /* where the hooks have pointed */
  gh_zone zones[GH_ZONES];
} gh_journal;

/* Whether `stretches` has every store that the hooks have seen since the mirror caught up. */
static inline bool gh_is_hooked(const gh_journal *self) {
  return self->follows_hooks && self->hooks->before;
}

/* Drops the words at its start that agree with the mirror. False if that leaves none. */
static inline bool gh_skip_to_change(const gh_journal *self, gh_stretch *rest) {
  rest->offset =
      gh_next_difference(self->state->memories[rest->memory].bytes,
                         self->mirror->state.memories[rest->memory].bytes, rest->offset, rest->end);
  return rest->offset < rest->end;
}

void gh_journal_free(gh_journal *self);

void gh_note_upheaval(gh_journal *self);
void gh_note_remapping(gh_journal *self, gh_remapping change);

/* Before a callback: renews the mirror after an upheaval. */
void gh_open_entry(gh_journal *self);
/* After it: finds what changed and tells the tracker, unless that proves to be an upheaval. */
void gh_gather_changes(gh_journal *self);
/* After the spec has been evaluated: brings the mirror up to date. */
void gh_close_entry(gh_journal *self);

/* Adds the words that differ to `words`. */
void gh_compare_with_mirror(gh_journal *self, gh_stretch rest);

/* hooks.c */
void gh_follow_hooks(gh_journal *self, bool follows);
/* The mirror has caught up. */
void gh_restart_hooks(gh_journal *self);
void gh_compare_where_hooks_point(gh_journal *self);
/* Compares all of memory with the mirror, and sets `blind` if the hooks missed anything. */
void gh_test_hooks(gh_journal *self);

#endif
