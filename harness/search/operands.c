#include "operands.h"

#include "../trace/syntax.h"

enum { TRIES = 4, FIELDS_SCANNED = 64, OUTSIDE_POINTERS = 4 };

static uint32_t all_of(size_t count) {
  return count < 32 ? (UINT32_C(1) << count) - 1 : UINT32_MAX;
}

/* One, some or all of `count` things. */
static uint32_t favour_some(dice *self, size_t count) {
  if (count == 0)
    return 0;
  uint32_t one = UINT32_C(1) << roll_below(self, (uint32_t)count);
  uint32_t choices[] = {one, one | (uint32_t)roll(self), one | (uint32_t)roll(self), UINT32_MAX};
  return choices[roll_below(self, GH_COUNT_OF(choices))] & all_of(count);
}

static uint32_t pick_favoured(picker *self, uint32_t possible, uint32_t favoured) {
  return possible ? roll_bit(&self->dice, possible & favoured ? possible & favoured : possible) : 0;
}

/* How much a collector can get wrong about a kind: each sort of place in it, strong and weak. */
static uint32_t intricacy_of(const gh_kind *kind) {
  uint32_t places = (*kind->head || *kind->element) + (uint32_t)__builtin_popcount(kind->edges) +
                    2U * kind->keyed;
  return 1 + places * (1 + (uint32_t)__builtin_popcount(kind->weakness));
}

static uint32_t draw_kind(dice *luck, const gh_collector *collector) {
  uint32_t chosen = 0;
  uint32_t sum = 0;
  for (uint32_t i = 0; i < collector->kinds.count; i++) {
    uint32_t weight = intricacy_of(&collector->kinds.items[i]);
    sum += weight;
    chosen = roll_below(luck, sum) < weight ? i : chosen;
  }
  return chosen;
}

/* All, or else a few however many there are, so that more kinds do not thin out every trace. */
static uint32_t favour_kinds(dice *luck, const gh_collector *collector) {
  uint32_t kinds = one_in(luck, 4) ? all_of(collector->kinds.count) : 0;
  do {
    kinds |= UINT32_C(1) << draw_kind(luck, collector);
  } while (one_in(luck, 2));
  return kinds;
}

void form_habits(picker *self) {
  static const uint32_t lengths[] = {1, 2, 2, 4, 8, 40, 200, 4096};
  const gh_collector *collector = self->header->collector;
  dice *luck = &self->dice;
  uint32_t roots = nil_slot_of(self->header);
  habits *own = &self->habits;
  own->register_count = (uint32_t)roll_magnitude(luck, GH_MIN(2, roots), roots);
  own->first_register = one_in(luck, 4) ? roots - own->register_count : 0;
  own->set_share = collector->root_sets.count > 0 ? roll_below(luck, 8) : 0;
  own->kinds = favour_kinds(luck, collector);
  own->accesses = favour_some(luck, GH_ROOT);
  own->edges = favour_some(luck, collector->edges.count);
  own->operations = favour_some(luck, collector->operations.count);
  own->root_sets = favour_some(luck, collector->root_sets.count);
  own->hazards = favour_some(luck, collector->hazards.count);
  own->longest = lengths[roll_below(luck, GH_COUNT_OF(lengths))];
  own->most_steps = UINT32_C(1) << roll_below(luck, 5);
  own->has_focus = own->register_count > 2 && one_in(luck, 4);
  own->repertoire = roll(luck);
}

void drop_habits(picker *self) {
  const gh_collector *collector = self->header->collector;
  self->habits = (habits){.register_count = nil_slot_of(self->header),
                          .set_share = collector->root_sets.count > 0 ? 4 : 0,
                          .kinds = all_of(collector->kinds.count),
                          .accesses = all_of(GH_ROOT),
                          .edges = all_of(collector->edges.count),
                          .operations = all_of(collector->operations.count),
                          .root_sets = all_of(collector->root_sets.count),
                          .hazards = all_of(collector->hazards.count),
                          .longest = 200,
                          .most_steps = 16};
}

static gh_node node_in(const picker *self, gh_slot slot) {
  return self->graph->roots.items[slot].node;
}

static bool is_focused(const picker *self) {
  return self->habits.has_focus && self->habits.register_count > 1 &&
         node_in(self, self->habits.first_register) != GH_NO_ABS;
}

static gh_slot pick_register(picker *self) {
  uint32_t kept = is_focused(self) && !one_in(&self->dice, 16);
  return self->habits.first_register + kept +
         roll_below(&self->dice, self->habits.register_count - kept);
}

static uint32_t pick_root_set(picker *self) {
  return pick_favoured(self, all_of(self->header->collector->root_sets.count),
                       self->habits.root_sets);
}

/* A stack's slots are in use from the bottom up, so its height is found by bisection. */
static gh_slot pick_set_slot(picker *self) {
  const gh_collector *collector = self->header->collector;
  uint32_t set = pick_root_set(self);
  gh_slot first = gh_first_slot_of(collector, register_count_of(self->header), set);
  uint32_t height = 0;
  for (uint32_t above = collector->root_sets.items[set].capacity; height < above;) {
    uint32_t middle = (height + above) / 2;
    if (self->graph->roots.items[first + middle].role == GH_ROLE_UNUSED)
      above = middle;
    else
      height = middle + 1;
  }
  return height > 0 ? first + roll_below(&self->dice, height) : pick_register(self);
}

static gh_slot pick_slot(picker *self) {
  bool in_set = roll_below(&self->dice, 8) < self->habits.set_share;
  return in_set ? pick_set_slot(self) : pick_register(self);
}

/* One of the first few, so that a handle comes up again. */
static gh_slot pick_handle(picker *self) {
  const gh_collector *collector = self->header->collector;
  uint32_t counted = 0;
  for (size_t i = 0; i < collector->root_sets.count; i++)
    counted |= (uint32_t)collector->root_sets.items[i].counted << i;
  if (counted == 0)
    return pick_register(self);
  uint32_t set = roll_bit(&self->dice, counted);
  return gh_first_slot_of(collector, register_count_of(self->header), set) +
         (gh_slot)roll_magnitude(&self->dice, 0, collector->root_sets.items[set].capacity - 1);
}

gh_slot pick_object(picker *self) {
  gh_slot slot = pick_slot(self);
  for (int i = 0; i < TRIES && node_in(self, slot) == GH_NO_ABS; i++)
    slot = pick_slot(self);
  return slot;
}

static gh_slot pick_holder(picker *self) {
  return is_focused(self) && !one_in(&self->dice, 4) ? self->habits.first_register
                                                     : pick_object(self);
}

gh_slot pick_vacant_register(picker *self) {
  gh_slot slot = pick_register(self);
  for (int i = 0; i < TRIES && node_in(self, slot) != GH_NO_ABS; i++)
    slot = pick_register(self);
  return slot;
}

static gh_slot pick_source(picker *self) {
  if (one_in(&self->dice, 6))
    return nil_slot_of(self->header);
  return one_in(&self->dice, 4) ? pick_slot(self) : pick_object(self);
}

/* The ends of an object are where loops go wrong, so they come up more often. */
static uint32_t pick_field(picker *self, gh_node node, uint32_t count, gh_role role) {
  const gh_value *fields = gh_graph_fields(self->graph, node);
  bool backwards = one_in(&self->dice, 2);
  uint32_t distance = one_in(&self->dice, 2) ? 0 : roll_below(&self->dice, count);
  uint32_t field = 0;
  for (uint32_t i = 0; i < GH_MIN(count, FIELDS_SCANNED); i++) {
    uint32_t place = (distance + i) % count;
    field = backwards ? count - 1 - place : place;
    if (fields[field].role == role)
      break;
  }
  return field;
}

static gh_place pick_place(picker *self, gh_slot holder, gh_role role) {
  gh_node node = node_in(self, holder);
  const gh_node_record *record = &self->graph->nodes.items[node];
  const gh_kind *kind = &self->header->collector->kinds.items[record->kind];
  uint32_t fields = node == GH_NO_ABS ? 0 : gh_kind_field_count(kind, record->length);
  uint32_t possible = (uint32_t)(fields > 0) << GH_FIELD;
  if (role == GH_ROLE_POINTER)
    possible |= (uint32_t)(kind->edges != 0) << GH_EDGE | (uint32_t)kind->keyed << GH_KEY;
  gh_place place = {holder, (gh_access)pick_favoured(self, possible, self->habits.accesses), 0};
  if (place.access == GH_KEY)
    place.index = pick_object(self);
  else if (place.access == GH_EDGE)
    place.index = pick_favoured(self, kind->edges, self->habits.edges);
  else if (fields > 0)
    place.index = pick_field(self, node, fields, role);
  return place;
}

static gh_place pick_data_place(picker *self) {
  gh_slot slot = pick_slot(self);
  if (self->graph->roots.items[slot].role == GH_ROLE_DATA)
    return (gh_place){slot, GH_ROOT, 0};
  return pick_place(self, pick_object(self), GH_ROLE_DATA);
}

static uint64_t pick_length(picker *self, const gh_kind *kind) {
  uint64_t longest = GH_MIN(kind->max_length, (uint64_t)kind->min_length + self->habits.longest);
  return one_in(&self->dice, 4) ? longest : roll_magnitude(&self->dice, kind->min_length, longest);
}

static uint64_t pick_offset(picker *self, gh_slot source) {
  const gh_node_record *record = &self->graph->nodes.items[node_in(self, source)];
  uint64_t bytes = self->header->collector->object_bytes(record->kind, record->length);
  uint64_t distance = roll_magnitude(&self->dice, 0, bytes);
  return one_in(&self->dice, 2) ? distance : bytes - distance;
}

static uint64_t pick_number(picker *self, const gh_op *op) {
  switch (op->code) {
  case GH_OP_OFFSET:
    return pick_offset(self, op->source);
  case GH_OP_OUTSIDE:
    return roll_below(&self->dice, OUTSIDE_POINTERS);
  case GH_OP_KEY:
    return roll_magnitude(&self->dice, 0, self->habits.longest);
  case GH_OP_PUSH:
    return roll_below(
        &self->dice,
        GH_MAX(1, gh_count_strings(self->header->collector->root_sets.items[op->choice].frames)));
  default:
    return roll_magnitude(&self->dice, 0, UINT64_MAX);
  }
}

static void pick_operand(picker *self, gh_op *op, char operand) {
  const gh_collector *collector = self->header->collector;
  switch (operand) {
  case HAZARD:
    op->choice = roll_bit(&self->dice, self->habits.hazards);
    break;
  case SAFEPOINT:
    op->choice = roll_below(&self->dice, (uint32_t)collector->safepoints.count);
    break;
  case TARGET:
    op->target = op->code == GH_OP_PROTECT || op->code == GH_OP_UNPROTECT ? pick_handle(self)
                                                                          : pick_slot(self);
    break;
  case SOURCE:
    op->source =
        op->code == GH_OP_KEY || op->code == GH_OP_WEAKEN ? pick_holder(self) : pick_source(self);
    break;
  case PLACE:
    op->place = pick_place(self, pick_holder(self), GH_ROLE_POINTER);
    break;
  case DATA_PLACE:
    op->place = pick_data_place(self);
    break;
  case NUMBER:
    op->number = pick_number(self, op);
    break;
  case COUNT:
    op->number = 1 + roll_below(&self->dice, self->habits.most_steps);
    break;
  case KIND:
    op->choice = roll_bit(&self->dice, self->habits.kinds);
    break;
  case LENGTH:
    op->number = pick_length(self, &collector->kinds.items[op->choice]);
    break;
  case OPERATION:
    op->choice = roll_bit(&self->dice, self->habits.operations);
    break;
  case ROOT_SET:
    op->choice = pick_root_set(self);
    break;
  case WEAKNESS:
    op->choice = roll_below(&self->dice, (GH_WEAK_KEYS | GH_WEAK_VALUES) + 1);
    break;
  default:
    break;
  }
}

gh_op pick_op(picker *self, gh_opcode code) {
  gh_op op = {.code = code};
  for (const char *part = op_forms[code].pattern; *part; part++)
    pick_operand(self, &op, *part);
  return op;
}
