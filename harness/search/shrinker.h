/* What the files of the shrinker share. */
#ifndef HARNESS_SHRINKER_H
#define HARNESS_SHRINKER_H

#include "shrink.h"

enum { SMALL_NUMBER = 16, NEAR_REGISTERS = GH_FIRST_FILLED + 2 };

typedef struct shrinker {
  trace *best;
  trace candidate;
  shrink_oracle *fails;
  void *context;
  uint64_t effort_left;
  uint64_t gains;
  bool kinds_are_settled;
} shrinker;

/* shrink_edits.c */
shrinker shrinker_for(trace *failing, shrink_oracle *fails, void *context);
bool is_simpler(const trace *a, const trace *b);
bool has_strength(const shrinker *self);
/* The length of the best trace, or zero once the effort is spent, which ends every pass. */
size_t ops_to_try(const shrinker *self);
gh_op op_at(const shrinker *self, size_t index);
gh_slot near_registers(const shrinker *self);
/* Starts a candidate as a copy of the best, and returns its operations. */
gh_op *begin_edit(shrinker *self);
/* Slot `a` becomes `b`, and with `swap` also `b` becomes `a`. */
void rename_in(gh_op *op, gh_slot a, gh_slot b, bool swap);
void rename_from(shrinker *self, size_t start, gh_slot a, gh_slot b, bool swap);
/* These say whether the candidate has become the best. The first does not ask if it is simpler. */
bool keep_if_failing(shrinker *self);
bool attempt_edit(shrinker *self);
bool attempt_op(shrinker *self, size_t index, gh_op op);

/* shrink_cuts.c */
void cut_chunks(shrinker *self);
void bypass(shrinker *self, size_t index);
void cut_and_retime(shrinker *self, size_t index);
void cut_and_reaim(shrinker *self, size_t index);
void cut_finalizer(shrinker *self, size_t index);
void cut_pair(shrinker *self, size_t index);
void swap_with_next(shrinker *self, size_t index);

/* shrink_lowering.c */
void lower_settings(shrinker *self);
void restore_standard_settings(shrinker *self);
void drop_unused_registers(shrinker *self);
void lower_number(shrinker *self, size_t index);
void lower_big_structure(shrinker *self, size_t index);
void lower_choice(shrinker *self, size_t index);
void lower_place(shrinker *self, size_t index);
void lower_code(shrinker *self, size_t index);
void lower_slots(shrinker *self, size_t index);

#endif
