/* The passes that make settings and operations simpler where they stand. */
#include "shrinker.h"

#include "../trace/syntax.h"

enum { STEPS_IN_A_CYCLE = 256 };

/* The values to try below `value`: the least ones in turn, then ever nearer to it. */
static uint64_t next_lower_value(uint64_t tried, uint64_t least, uint64_t value) {
  return tried - least < SMALL_NUMBER ? tried + 1 : tried + (value - tried + 1) / 2;
}

void lower_settings(shrinker *self) {
  const trace_header *header = &self->best->header;
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    uint64_t least = setting_at(header->collector, i).min;
    for (uint64_t value = least; is_free_setting(header, i) && value < header->settings[i];) {
      begin_edit(self);
      self->candidate.header.settings[i] = value;
      if (!attempt_edit(self))
        value = next_lower_value(value, least, header->settings[i]);
    }
  }
}

void restore_standard_settings(shrinker *self) {
  const trace_header *header = &self->best->header;
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    uint64_t standard = setting_at(header->collector, i).standard;
    if (is_free_setting(header, i) && header->settings[i] != standard) {
      begin_edit(self);
      self->candidate.header.settings[i] = standard;
      keep_if_failing(self);
    }
  }
}

void drop_unused_registers(shrinker *self) {
  uint64_t standard = setting_at(self->best->header.collector, SETTING_ROOTS).standard;
  uint32_t used = registers_used(self->best);
  uint64_t wanted = GH_MAX(standard, used);
  if (wanted >= nil_slot_of(&self->best->header) || self->best->header.pinned >> SETTING_ROOTS & 1)
    return;
  begin_edit(self);
  trace_set(&self->candidate, SETTING_ROOTS, wanted);
  keep_if_failing(self);
}

void lower_number(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  uint64_t original = op.number;
  uint64_t least =
      op.code == GH_OP_NEW ? self->best->header.collector->kinds.items[op.choice].min_length : 0;
  if (op.code == GH_OP_NEW && !self->kinds_are_settled)
    return;
  for (op.number = least; op.number < original && !attempt_op(self, index, op);)
    op.number = next_lower_value(op.number, least, original);
}

/* A structure that is bigger than the trace is most of the cost of every other attempt. */
void lower_big_structure(shrinker *self, size_t index) {
  gh_op op = op_at(self, index);
  if (builds_structure(op.code) && op.number > ops_to_try(self))
    lower_number(self, index);
}

static uint64_t fields_named(const trace *given) {
  uint64_t count = 0;
  GH_EACH (op, given->ops)
    if (op->place.access == GH_FIELD)
      count = GH_MAX(count, op->place.index + UINT64_C(1));
  return count;
}

/* Another kind may need to be longer to have the same fields. */
void lower_choice(shrinker *self, size_t index) {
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

void lower_place(shrinker *self, size_t index) {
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
void lower_code(shrinker *self, size_t index) {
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
      begin_edit(self);
      rename_from(self, index, original, *slot, swap);
      if (attempt_edit(self))
        return true;
    }
    if (attempt_op(self, index, op))
      return true;
  }
  return false;
}

void lower_slots(shrinker *self, size_t index) {
  size_t count = slots_of(&self->best->ops.items[index]).count;
  for (size_t operand = 0; operand < count && !lower_slot(self, index, operand);)
    operand++;
}
