/* Keeps track of which keys of which units a change makes pending. watch.h has the idea. */
#ifndef GHOSTHEAP_INCREMENTAL_TRACKER_H
#define GHOSTHEAP_INCREMENTAL_TRACKER_H

#include "list.h"

#include <ghostheap/compiled.h>

#define GH_EVERY_UNIT UINT32_MAX
/* Units take turns at the lower bits of a mask, and the rest of each clause at the others. */
enum { GH_UNIT_BITS = 24, GH_MASK_BITS = 31 };

/* What is known of a clause from when it was last evaluated. */
typedef struct gh_standing {
  bool current; /* nothing that it read has changed since */
  bool spoilt;  /* one of its units cannot be kept up to date */
  gh_outcome outcome;
  uint32_t bit;
  gh_unit *units;
} gh_standing;

/* What a unit has yet to visit, and what it knows of its domain. */
typedef struct gh_agenda {
  gh_standing *clause;
  bool whole; /* every key */
  GH_VECTOR(gh_reader) pending;
  gh_list list; /* if that is its domain */
} gh_agenda;

/* The visits that are under way. */
typedef struct gh_round {
  gh_unit *unit;
  const gh_region *region; /* of the members, if the domain has one */
  gh_domain_shape shape;
  uint32_t shift; /* from a key to its value */
  bool spoilt;    /* some value cannot be a key, so the unit will have to start over */
  bool splicing;
  bool sweeping; /* through the whole domain, by `turn` or `cursor` */
  uint64_t turn;
  uint64_t end_turn;

  size_t next_pending;
  uint64_t newcomer; /* a list's member to visit next, or zero */
  uint64_t bypassed; /* where the list used to go on from the place where it changed */
} gh_round;

typedef struct gh_tracker {
  gh_watch *watch;
  const gh_state *state;
  size_t unit_count;
  gh_standing *clauses;
  size_t clause_count;
  gh_standing *clause;     /* the one being rechecked */
  uint32_t old_word_units; /* those that also read the old state's memory */
  uint32_t old_cell_units; /* or its regions */
  bool has_records;
  gh_readers *shadow; /* of all the memories, one after another */
  gh_round round;
  gh_region_cursor cursor;
} gh_tracker;

/* A tracker is found from its watch. */
typedef struct gh_watched_evaluation {
  gh_tracker tracker;
  gh_evaluation evaluation;
} gh_watched_evaluation;

static inline gh_tracker *gh_tracker_of(gh_watch *watch) {
  size_t offset = offsetof(gh_watched_evaluation, evaluation.watch);
  return &((gh_watched_evaluation *)(void *)((char *)watch - offset))->tracker;
}

/* tracker.c */
void gh_tracker_init(gh_watched_evaluation *run, const gh_spec *spec, const gh_state *state);
void gh_tracker_free(gh_tracker *self);
/* Every key becomes pending, and every record is dropped. */
void gh_forget_readers(gh_tracker *self);
/* Gives the memories shadows, which they must not have. */
void gh_prepare_records(gh_tracker *self);
void gh_start_over(gh_tracker *self, uint32_t units);
void gh_add_pending(gh_unit *unit, gh_reader who);

/* Each says that something has changed, for the units in `audience`. If that is every unit, the
 * records of the change are used up. */
void gh_word_changed(gh_tracker *self, uint32_t audience, size_t memory, uint64_t address);
void gh_variable_changed(gh_tracker *self, uint32_t audience, size_t memory, uint64_t before,
                         uint64_t after);
void gh_cell_changed(gh_tracker *self, uint32_t audience, uint64_t address, gh_node before);
/* The node and the field are those of a gh_edit. */
void gh_value_changed(gh_tracker *self, gh_node node, uint32_t field);

/* visits.c */
/* Comes before a clause's `recheck`. */
void gh_enter_clause(gh_tracker *self, gh_standing *clause);
void gh_offer_visits(gh_watch *watch);

#endif
