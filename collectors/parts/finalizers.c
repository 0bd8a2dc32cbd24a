#include "finalizers.h"

#include "faults.h"

#include <string.h>

#define FAULT(name) PART_FAULT(self->host, name)

bool finalizers_register(finalizers *self, void *target) {
  if (self->count == self->given.capacity)
    return false;
  self->given.registry[self->count++] = (finalization){target};
  return true;
}

void finalizers_resurrect(finalizers *self, const finalizer_policy *policy, void *collector) {
  for (size_t i = 0; i < self->count; i++) {
    finalization *each = &self->given.registry[i];
    if (!policy->is_white(collector, each->target))
      continue;
    if (!(FAULT("due-objects-not-kept") && each->is_due) && !FAULT("dead-target-stays-registered"))
      policy->shade(collector, each->target);
    each->is_due = true;
  }
}

static void *take_out(finalizers *self, size_t place) {
  finalization *taken = &self->given.registry[place];
  void *target = taken->target;
  memmove(taken, taken + 1, (--self->count - place) * sizeof *taken);
  return target;
}

bool finalizers_make_all_due(finalizers *self) {
  for (size_t place = self->count; place-- > 0;) {
    if (FAULT("shutdown-drops-due-finalizers") && self->given.registry[place].is_due)
      take_out(self, place);
    else
      self->given.registry[place].is_due = true;
  }
  return self->count > 0;
}

bool finalizers_take(finalizers *self) {
  for (size_t i = 0; i < self->count && !self->running; i++) {
    size_t place = FAULT("finalizers-run-oldest-first") ? i : self->count - 1 - i;
    if (self->given.registry[place].is_due || FAULT("drain-runs-every-finalizer")) {
      self->running = take_out(self, place);
      return true;
    }
  }
  return false;
}

void finalizers_run(finalizers *self) {
  self->given.finalize(self->given.program, self->running);
  self->running = NULL;
}
