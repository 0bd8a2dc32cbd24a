/* Which edits are tried, and which are kept. */
#include "shrinker.h"

#include "../system/process.h"
#include "../trace/syntax.h"

/* The effort allowed is the greater of these: so many units, or so many runs of the whole trace. */
#define MOST_EFFORT UINT64_C(1000000000)
enum { MOST_RUNS = 48, BIGGEST_WEIGHT = 1000 };

static int compare_numbers(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

/* Nil is the simplest slot. */
static int compare_slots(gh_op a, gh_op b, gh_slot nil) {
  op_slots left = slots_of(&a);
  op_slots right = slots_of(&b);
  int order = 0;
  for (size_t i = 0; order == 0 && i < left.count; i++)
    order = compare_numbers(*left.items[i] == nil ? 0 : *left.items[i] + 1,
                            *right.items[i] == nil ? 0 : *right.items[i] + 1);
  return order;
}

static int compare_ops(const gh_op *a, const gh_op *b, gh_slot nil) {
  int order = compare_numbers(a->code, b->code);
  order = order ? order : compare_numbers(a->choice, b->choice);
  order = order ? order : compare_numbers(a->place.access, b->place.access);
  order = order ? order : compare_numbers(a->number, b->number);
  order = order ? order : compare_slots(*a, *b, nil);
  return order ? order : compare_numbers(a->place.index, b->place.index);
}

bool is_simpler(const trace *a, const trace *b) {
  int order = compare_numbers(a->ops.count, b->ops.count);
  for (size_t i = 0; order == 0 && i < a->ops.count; i++)
    order = compare_ops(&a->ops.items[i], &b->ops.items[i], nil_slot_of(&a->header));
  for (size_t i = 0; order == 0 && i < MAX_SETTINGS; i++)
    order = compare_numbers(a->header.settings[i], b->header.settings[i]);
  return order < 0;
}

static bool is_valid(const trace *candidate) {
  GH_EACH (op, candidate->ops)
    if (!is_valid_op(candidate->header.collector, op, NULL))
      return false;
  return true;
}

bool has_strength(const shrinker *self) {
  return self->effort_left > 0 && !was_interrupted();
}

/* Operations and objects built, weighted by their number since the heap to check grows with it. */
static uint64_t effort_of(const trace *candidate) {
  uint64_t length = candidate->ops.count;
  GH_EACH (op, candidate->ops)
    length += builds_structure(op->code) ? op->number : 0;
  return length * GH_MIN(length, BIGGEST_WEIGHT) + BIGGEST_WEIGHT;
}

shrinker shrinker_for(trace *failing, shrink_oracle *fails, void *context) {
  uint64_t effort = MOST_RUNS * effort_of(failing);
  return (shrinker){.best = failing,
                    .fails = fails,
                    .context = context,
                    .effort_left = GH_MAX(effort, MOST_EFFORT)};
}

gh_op *begin_edit(shrinker *self) {
  trace_assign(&self->candidate, self->best);
  return self->candidate.ops.items;
}

bool keep_if_failing(shrinker *self) {
  uint64_t effort = effort_of(&self->candidate);
  self->effort_left -= GH_MIN(effort, self->effort_left);
  if (!self->fails(self->context, &self->candidate))
    return false;
  trace_assign(self->best, &self->candidate);
  self->gains++;
  return true;
}

bool attempt_edit(shrinker *self) {
  return has_strength(self) && is_simpler(&self->candidate, self->best) &&
         is_valid(&self->candidate) && keep_if_failing(self);
}

size_t ops_to_try(const shrinker *self) {
  return has_strength(self) ? self->best->ops.count : 0;
}

gh_op op_at(const shrinker *self, size_t index) {
  return self->best->ops.items[index];
}

/* An earlier gain may have shortened the trace, so the index is checked here. */
bool attempt_op(shrinker *self, size_t index, gh_op op) {
  if (index >= ops_to_try(self))
    return false;
  begin_edit(self)[index] = op;
  return attempt_edit(self);
}

void rename_in(gh_op *op, gh_slot a, gh_slot b, bool swap) {
  op_slots slots = slots_of(op);
  GH_EACH (slot, slots)
    if (**slot == a || (swap && **slot == b))
      **slot = **slot == a ? b : a;
}

void rename_from(shrinker *self, size_t start, gh_slot a, gh_slot b, bool swap) {
  for (size_t i = start; i < self->candidate.ops.count; i++)
    rename_in(&self->candidate.ops.items[i], a, b, swap);
}

gh_slot near_registers(const shrinker *self) {
  return GH_MIN(nil_slot_of(&self->best->header), NEAR_REGISTERS);
}
