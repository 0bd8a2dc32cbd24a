#include "untangle.h"

#include "../trace/syntax.h"

enum { MOST_REGISTERS = 64 };

/* Object n is to live in register n, so a slot stands for an object here, and nil for none. */
typedef struct untangler {
  gh_slot nil;
  gh_slot object_count;
  gh_slot holdings[MOST_REGISTERS + 1];
  size_t last_held[MOST_REGISTERS]; /* by object: the last operation after which it was */
  gh_op renamed[MOST_UNTANGLED];
  size_t count;
} untangler;

static bool is_store(const gh_op *op) {
  return op->code == GH_OP_STORE || op->code == GH_OP_VIA;
}

static gh_slot latest_stored(const untangler *self, gh_place place) {
  for (const gh_op *op = self->renamed + self->count; op-- != self->renamed;)
    if (is_store(op) && op->place.slot == place.slot && op->place.access == place.access &&
        op->place.index == place.index)
      return op->source;
  return self->nil;
}

static bool follow(untangler *self, gh_op op) {
  gh_slot target = op.target;
  op_slots slots = slots_of(&op);
  GH_EACH (slot, slots) {
    if (**slot > self->nil)
      return false;
    **slot = self->holdings[**slot];
  }
  if (op.code == GH_OP_NEW)
    op.target = self->object_count++;
  else if (op.code == GH_OP_COPY || op.code == GH_OP_LOAD)
    op.target = op.code == GH_OP_COPY ? op.source : latest_stored(self, op.place);
  else if (has_operand(op.code, TARGET) || builds_structure(op.code))
    return false;
  if (has_operand(op.code, TARGET))
    self->holdings[target] = op.target;
  for (gh_slot slot = 0; slot < self->nil; slot++)
    if (self->holdings[slot] < self->nil)
      self->last_held[self->holdings[slot]] = self->count;
  self->renamed[self->count++] = op;
  return self->object_count <= self->nil;
}

static void write_out(const untangler *self, trace *to) {
  to->ops.count = 0;
  for (size_t i = 0; i < self->count; i++) {
    const gh_op *op = &self->renamed[i];
    for (gh_slot object = 0; object < self->object_count; object++)
      if (self->last_held[object] + 1 == i)
        GH_PUSH(to->ops, (gh_op){GH_OP_COPY, .target = object, .source = self->nil});
    if (op->code != GH_OP_COPY && op->code != GH_OP_LOAD)
      GH_PUSH(to->ops, *op);
  }
}

bool untangle(const trace *from, trace *to) {
  untangler self = {.nil = nil_slot_of(&from->header)};
  if (from->ops.count > MOST_UNTANGLED || self.nil > MOST_REGISTERS)
    return false;
  for (gh_slot slot = 0; slot <= self.nil; slot++)
    self.holdings[slot] = self.nil;
  GH_EACH (op, from->ops)
    if (!follow(&self, *op))
      return false;
  to->header = from->header;
  write_out(&self, to);
  return true;
}
