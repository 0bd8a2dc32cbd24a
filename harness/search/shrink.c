/* Passes propose edits, big cuts first. An edit is kept if the trace still fails and is simpler in
 * one total order: fewer operations, then lesser ones from the top, then lower settings. So
 * shrinking ends, and ends in a canonical form, whatever the passes propose.
 *
 * Kinds of object, edge and operation tell findings apart, so they are lowered only while lengths
 * and field numbers are still as they were found. Otherwise a bug in a rare kind could be walked,
 * by way of field 0, into a different bug in the first kind, and be lost. */
#include "shrinker.h"
#include "untangle.h"

enum { SHORT_TRACE = MOST_UNTANGLED }; /* the quadratic passes wait until it is this short */

static void at_each_op(shrinker *self, void (*pass)(shrinker *self, size_t index)) {
  for (size_t index = 0; index < ops_to_try(self); index++)
    pass(self, index);
}

static void shrink_once(shrinker *self) {
  static void (*const cuts[])(shrinker *, size_t) = {bypass, cut_and_retime, cut_and_reaim,
                                                     cut_finalizer, cut_pair};
  static void (*const polishes[])(shrinker *, size_t) = {lower_code,  lower_choice, lower_number,
                                                         lower_place, lower_slots,  swap_with_next};
  uint64_t gains = self->gains;
  at_each_op(self, lower_big_structure);
  cut_chunks(self);
  drop_unused_registers(self);
  lower_settings(self);
  for (size_t i = 0; i < GH_COUNT_OF(cuts) && gains == self->gains; i++)
    if (ops_to_try(self) <= SHORT_TRACE)
      at_each_op(self, cuts[i]);
  if (gains == self->gains)
    for (size_t i = 0; i < GH_COUNT_OF(polishes); i++)
      at_each_op(self, polishes[i]);
}

static void shrink_to_a_halt(shrinker *self) {
  uint64_t gains;
  do {
    gains = self->gains;
    shrink_once(self);
  } while (gains != self->gains);
}

/* The untangled trace may be longer at first, so it is shrunk before the two are compared. */
static void try_untangling(shrinker *self) {
  trace tangled = {0};
  trace_assign(&tangled, self->best);
  if (has_strength(self) && untangle(&tangled, &self->candidate) &&
      (is_simpler(&self->candidate, &tangled) || is_simpler(&tangled, &self->candidate)) &&
      keep_if_failing(self))
    shrink_to_a_halt(self);
  if (is_simpler(&tangled, self->best))
    trace_assign(self->best, &tangled);
  trace_free(&tangled);
}

void shrink(trace *failing, shrink_oracle *fails, void *context) {
  shrinker self = shrinker_for(failing, fails, context);
  shrink_to_a_halt(&self);
  try_untangling(&self);
  self.kinds_are_settled = true;
  shrink_to_a_halt(&self);
  restore_standard_settings(&self);
  trace_free(&self.candidate);
}
