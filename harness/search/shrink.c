/* Passes propose edits, big cuts first. An edit is kept if the trace still fails and is simpler in
 * one total order: fewer operations, then lesser ones from the top, then lower settings. So
 * shrinking ends, and ends in a canonical form, whatever the passes propose.
 *
 * Kinds of object, edge and operation tell findings apart, so they are lowered only while lengths
 * and field numbers are still as they were found. Otherwise a bug in a rare kind could be walked,
 * by way of field 0, into a different bug in the first kind, and be lost. */
#include "shrink.h"

#include "../system/process.h"
#include "../trace/syntax.h"
#include "untangle.h"

#include <string.h>

enum {
  SHORT_TRACE = MOST_UNTANGLED, /* the quadratic passes wait until it is this short */
  SMALL_NUMBER = 16,
  NEAR_REGISTERS = GH_FIRST_FILLED + 2,
  STEPS_IN_A_CYCLE = 256,
  REQUESTS_IN_AN_OP = 48,
};

/* The effort allowed is the greater of these: so many units, or so many runs of the whole trace. */
#define MOST_EFFORT UINT64_C(1000000000)
enum { MOST_RUNS = 48, BIGGEST_WEIGHT = 1000 };

typedef struct shrinker {
  trace *best;
  trace candidate;
  shrink_oracle *fails;
  void *context;
  uint64_t effort_left;
  uint64_t gains;
  bool kinds_are_settled;
} shrinker;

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

static bool is_simpler(const trace *a, const trace *b) {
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

static bool has_strength(const shrinker *self) {
  return self->effort_left > 0 && !was_interrupted();
}

/* Operations and objects built, weighted by their number since the heap to check grows with it. */
static uint64_t effort_of(const trace *candidate) {
  uint64_t length = candidate->ops.count;
  GH_EACH (op, candidate->ops)
    length += builds_structure(op->code) ? op->number : 0;
  return length * GH_MIN(length, BIGGEST_WEIGHT) + BIGGEST_WEIGHT;
}

/* Starts a candidate as a copy of the best, and returns its operations. */
static gh_op *edit(shrinker *self) {
  trace_assign(&self->candidate, self->best);
  return self->candidate.ops.items;
}

static bool keep_if_failing(shrinker *self) {
  uint64_t effort = effort_of(&self->candidate);
  self->effort_left -= GH_MIN(effort, self->effort_left);
  if (!self->fails(self->context, &self->candidate))
    return false;
  trace_assign(self->best, &self->candidate);
  self->gains++;
  return true;
}

static bool attempt(shrinker *self) {
  return has_strength(self) && is_simpler(&self->candidate, self->best) &&
         is_valid(&self->candidate) && keep_if_failing(self);
}

static size_t length_of(const shrinker *self) {
  return has_strength(self) ? self->best->ops.count : 0;
}

static gh_op op_at(const shrinker *self, size_t index) {
  return self->best->ops.items[index];
}

static void cut(shrinker *self, size_t start, size_t count) {
  gh_op *ops = self->candidate.ops.items;
  self->candidate.ops.count -= count;
  memmove(ops + start, ops + start + count, (self->candidate.ops.count - start) * sizeof *ops);
}

/* An earlier gain may have shortened the trace, so the index is checked here. */
static bool attempt_op(shrinker *self, size_t index, gh_op op) {
  if (index >= length_of(self))
    return false;
  edit(self)[index] = op;
  return attempt(self);
}

static void cut_chunks(shrinker *self) {
  for (size_t size = (length_of(self) + 1) / 2; size > 0; size /= 2) {
    for (size_t start = 0; start + size <= length_of(self);) {
      edit(self);
      cut(self, start, size);
      start += attempt(self) ? 0 : size;
    }
  }
}

/* The values to try below `value`: the least ones in turn, then ever nearer to it. */
static uint64_t next_lower_value(uint64_t tried, uint64_t least, uint64_t value) {
  return tried - least < SMALL_NUMBER ? tried + 1 : tried + (value - tried + 1) / 2;
}

static void lower_settings(shrinker *self) {
  const trace_header *header = &self->best->header;
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    uint64_t least = setting_at(header->collector, i).min;
    for (uint64_t value = least; is_free_setting(header, i) && value < header->settings[i];) {
      edit(self);
      self->candidate.header.settings[i] = value;
      if (!attempt(self))
        value = next_lower_value(value, least, header->settings[i]);
    }
  }
}

static void restore_standard_settings(shrinker *self) {
  const trace_header *header = &self->best->header;
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    uint64_t standard = setting_at(header->collector, i).standard;
    if (is_free_setting(header, i) && header->settings[i] != standard) {
      edit(self);
      self->candidate.header.settings[i] = standard;
      keep_if_failing(self);
    }
  }
}

static void drop_unused_registers(shrinker *self) {
  uint64_t standard = setting_at(self->best->header.collector, SETTING_ROOTS).standard;
  uint32_t used = registers_used(self->best);
  uint64_t wanted = GH_MAX(standard, used);
  if (wanted >= nil_slot_of(&self->best->header) || self->best->header.pinned >> SETTING_ROOTS & 1)
    return;
  edit(self);
  trace_set(&self->candidate, SETTING_ROOTS, wanted);
  keep_if_failing(self);
}

static void lower_number(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  uint64_t original = op.number;
  uint64_t least =
      op.code == GH_OP_NEW ? self->best->header.collector->kinds.items[op.choice].min_length : 0;
  if (op.code == GH_OP_NEW && !self->kinds_are_settled)
    return;
  for (op.number = least; op.number < original && !attempt_op(self, index, op);)
    op.number = next_lower_value(op.number, least, original);
}

static uint64_t fields_named(const trace *given) {
  uint64_t count = 0;
  GH_EACH (op, given->ops)
    if (op->place.access == GH_FIELD)
      count = GH_MAX(count, op->place.index + UINT64_C(1));
  return count;
}

/* Another kind may need to be longer to have the same fields. */
static void lower_choice(shrinker *self, size_t index) {
  const gh_collector *collector = self->best->header.collector;
  gh_op original = op_at(self, index);
  uint64_t lengths[] = {original.number, fields_named(self->best)};
  for (gh_op op = original; !self->kinds_are_settled && op.choice-- > 0;) {
    for (size_t i = 0; i < GH_COUNT_OF(lengths) && op.code == GH_OP_NEW; i++) {
      const gh_kind *kind = &collector->kinds.items[op.choice];
      op.number = GH_MIN(GH_MAX(lengths[i], kind->min_length), kind->max_length);
      attempt_op(self, index, op);
    }
    if (op.code != GH_OP_NEW)
      attempt_op(self, index, op);
  }
}

static void lower_place(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  gh_place original = op.place;
  if (original.access == GH_ROOT || (original.access == GH_FIELD) != self->kinds_are_settled)
    return;
  uint32_t end = original.access == GH_FIELD ? original.index : 1;
  op.place = (gh_place){original.slot, GH_FIELD, 0};
  while (op.place.index < end && !attempt_op(self, index, op))
    op.place.index = (uint32_t)next_lower_value(op.place.index, 0, end);
}

/* The plainer operations that might do this one's part. */
static void lower_code(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  gh_slot nil = nil_slot_of(&self->best->header);
  bool has_target = has_operand(op.code, TARGET);
  attempt_op(self, index, (gh_op){.code = GH_OP_COLLECT});
  attempt_op(self, index, (gh_op){GH_OP_STEP, .number = 1});
  if (op.code == GH_OP_FINISH || op.code == GH_OP_ACT)
    attempt_op(self, index, (gh_op){GH_OP_STEP, .number = STEPS_IN_A_CYCLE});
  if (has_target)
    attempt_op(self, index, (gh_op){GH_OP_COPY, .target = op.target, .source = nil});
  for (gh_slot i = 0; op.code == GH_OP_KEY && i < GH_MIN(nil, NEAR_REGISTERS); i++)
    if (attempt_op(self, index, (gh_op){GH_OP_COPY, .target = op.target, .source = i}))
      return;
  if (op.code == GH_OP_OFFSET)
    attempt_op(self, index, (gh_op){GH_OP_COPY, .target = op.target, .source = op.source});
  if (op.code == GH_OP_TREE)
    attempt_op(self, index,
               (gh_op){GH_OP_CHAIN, op.target, .choice = op.choice, .number = op.number});
  gh_links links;
  if (builds_structure(op.code) && has_target &&
      gh_find_links(&self->best->header.collector->kinds.items[op.choice], &links))
    attempt_op(self, index,
               (gh_op){GH_OP_NEW, op.target, .choice = op.choice, .number = links.length});
  if (op.code == GH_OP_VIA && !self->kinds_are_settled)
    attempt_op(self, index, (gh_op){GH_OP_STORE, .source = op.source, .place = op.place});
  if (op.code > GH_OP_FINALIZE && op.code <= GH_OP_FINALIZE_NEW)
    attempt_op(self, index, (gh_op){GH_OP_FINALIZE, .source = op.source});
  if (op.code == GH_OP_FAIL_ALL || op.code == GH_OP_FAIL_FROM)
    attempt_op(self, index, (gh_op){GH_OP_FAIL, .number = GH_MAX(op.number, 1)});
  if (op.code == GH_OP_FAIL_FROM)
    attempt_op(self, index, (gh_op){.code = GH_OP_FAIL_ALL});
  if (op.code == GH_OP_ADDRESS)
    attempt_op(self, index, (gh_op){GH_OP_DATA, .place = op.place, .number = 1});
}

static void rename_in(gh_op *op, gh_slot a, gh_slot b, bool swap) {
  op_slots slots = slots_of(op);
  GH_EACH (slot, slots)
    if (**slot == a || (swap && **slot == b))
      **slot = **slot == a ? b : a;
}

static void rename_from(shrinker *self, size_t start, gh_slot a, gh_slot b, bool swap) {
  for (size_t i = start; i < self->candidate.ops.count; i++)
    rename_in(&self->candidate.ops.items[i], a, b, swap);
}

static gh_slot near_registers(const shrinker *self) {
  return GH_MIN(nil_slot_of(&self->best->header), NEAR_REGISTERS);
}

/* Each slot gives way to nil or a low register: here, from here on, or by changing places. */
static bool lower_slot(shrinker *self, size_t index, size_t operand) {
  gh_op op = op_at(self, index);
  gh_slot *slot = slots_of(&op).items[operand];
  gh_slot original = *slot;
  gh_slot nil = nil_slot_of(&self->best->header);
  *slot = nil;
  if (original == nil || (slot == &op.source && attempt_op(self, index, op)))
    return original != nil;
  for (*slot = 0; *slot < GH_MIN(original, near_registers(self)); ++*slot) {
    for (int swap = 1; swap >= 0; swap--) {
      edit(self);
      rename_from(self, index, original, *slot, swap);
      if (attempt(self))
        return true;
    }
    if (attempt_op(self, index, op))
      return true;
  }
  return false;
}

static void lower_slots(shrinker *self, size_t index) {
  size_t count = slots_of(&self->best->ops.items[index]).count;
  for (size_t operand = 0; operand < count && !lower_slot(self, index, operand);)
    operand++;
}

/* `other` stands in for `target` until it is next written. From then on the two change places. */
static void stand_in(shrinker *self, size_t start, gh_slot target, gh_slot other) {
  for (size_t i = start; i < self->candidate.ops.count; i++) {
    gh_op *op = &self->candidate.ops.items[i];
    gh_slot written = has_operand(op->code, TARGET) ? op->target : UINT32_MAX;
    rename_in(op, target, other, false);
    if (written == target || written == other)
      op->target = target;
    if (written == other)
      rename_from(self, i + 1, target, other, true);
    if (written == target || written == other)
      return;
  }
}

/* Removes an operation, and lets what follows use another root in place of its target. */
static void bypass(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  gh_slot others = GH_MIN(registers_used(self->best), near_registers(self));
  for (gh_slot i = 0; has_operand(op.code, TARGET) && i < 2 * (others + 1); i++) {
    gh_slot other = i / 2 < others ? i / 2 : op.source;
    edit(self);
    cut(self, index, 1);
    if (i % 2 == 0)
      rename_from(self, index, op.target, other, false);
    else
      stand_in(self, index, op.target, other);
    if (attempt(self))
      return;
  }
}

/* Removes an operation, and makes up for it in a number of steps. */
static void cut_and_retime(shrinker *self, size_t index) {
  gh_op removed = op_at(self, index);
  int64_t merged = removed.code == GH_OP_STEP ? (int64_t)removed.number : 2;
  const int64_t changes[] = {merged, -1, 1, -2, -3, -4};
  for (size_t step = 0; step < length_of(self); step++) {
    bool is_step = step != index && op_at(self, step).code == GH_OP_STEP;
    for (size_t i = 0; is_step && i < GH_COUNT_OF(changes); i++) {
      edit(self)[step].number += (uint64_t)changes[i];
      cut(self, index, 1);
      if (attempt(self))
        return;
    }
  }
}

/* Removes an operation, and with it some requests for memory, and aims a refusal anew. */
static void cut_and_reaim(shrinker *self, size_t index) {
  for (size_t refusal = 0; refusal < length_of(self); refusal++) {
    gh_op op = op_at(self, refusal);
    if (refusal == index || (op.code != GH_OP_FAIL && op.code != GH_OP_FAIL_FROM))
      continue;
    uint64_t least = op.number > REQUESTS_IN_AN_OP ? op.number - REQUESTS_IN_AN_OP : 1;
    uint64_t most = op.number + (refusal > index ? SMALL_NUMBER / 4 : 0);
    for (uint64_t number = least; number <= most; number++) {
      edit(self)[refusal].number = number;
      cut(self, index, 1);
      if (attempt(self))
        return;
    }
  }
}

static void cut_pair(shrinker *self, size_t index) {
  for (size_t other = index + 1; other < length_of(self); other++) {
    edit(self);
    cut(self, other, 1);
    cut(self, index, 1);
    if (attempt(self))
      return;
  }
}

/* A refusal that changes places is aimed anew, so it ends up beside the operation that it fails. */
static void swap_with_next(shrinker *self, size_t index) {
  if (index + 1 == length_of(self))
    return;
  gh_op moved = op_at(self, index);
  bool is_aimed = moved.code == GH_OP_FAIL || moved.code == GH_OP_FAIL_FROM;
  uint64_t tries = is_aimed ? GH_MIN(moved.number, REQUESTS_IN_AN_OP) : 1;
  for (; tries > 0; tries--, moved.number--) {
    gh_op *ops = edit(self);
    ops[index] = op_at(self, index + 1);
    ops[index + 1] = moved;
    if (attempt(self))
      return;
  }
}

static void at_each_op(shrinker *self, void (*pass)(shrinker *self, size_t index)) {
  for (size_t index = 0; index < length_of(self); index++)
    pass(self, index);
}

/* A structure that is bigger than the trace is most of the cost of every other attempt. */
static void lower_big_structure(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  if (builds_structure(op.code) && op.number > length_of(self))
    lower_number(self, index);
}

static void shrink_once(shrinker *self) {
  static void (*const cuts[])(shrinker *, size_t) = {bypass, cut_and_retime, cut_and_reaim,
                                                     cut_pair};
  static void (*const polishes[])(shrinker *, size_t) = {lower_code,  lower_choice, lower_number,
                                                         lower_place, lower_slots,  swap_with_next};
  uint64_t gains = self->gains;
  at_each_op(self, lower_big_structure);
  cut_chunks(self);
  drop_unused_registers(self);
  lower_settings(self);
  for (size_t i = 0; i < GH_COUNT_OF(cuts) && gains == self->gains; i++)
    if (length_of(self) <= SHORT_TRACE)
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
  shrinker self = {.best = failing, .fails = fails, .context = context};
  uint64_t effort = MOST_RUNS * effort_of(failing);
  self.effort_left = GH_MAX(effort, MOST_EFFORT);
  shrink_to_a_halt(&self);
  try_untangling(&self);
  self.kinds_are_settled = true;
  shrink_to_a_halt(&self);
  restore_standard_settings(&self);
  trace_free(&self.candidate);
}
