/* The letters come from the table of operations: each pattern, with every value of each operand. */
#include "alphabet.h"

#include "../trace/syntax.h"

#include <string.h>

typedef struct range {
  uint64_t first;
  uint64_t last;
  uint64_t step;
  const char *words;
} range;

/* is_valid_op cuts these down to what the collector has. */
static const range numbers[GH_OPCODE_COUNT] = {
    [GH_OP_STEP] = {1, 1, 1},
    [GH_OP_DATA] = {0, 1, 1, "data is 0, 1 or a register's address"},
    [GH_OP_OFFSET] = {0, 16, 8, "offsets are 0, 8 or 16"},
    [GH_OP_OUTSIDE] = {0, 1, 1, "outside pointers are the first two"},
    [GH_OP_PUSH] = {0, GH_MAX_DECLARED, 1},
    [GH_OP_KEY] = {0, 2, 1, "iteration is to the first three keys"},
    [GH_OP_FAIL] = {1, 2, 1, "a single refusal is of the next request or the one after"},
    [GH_OP_FAIL_FROM] = {2, 2, 1, "and so is the first of a run of them"},
};

const char *describe_numbers(gh_opcode code) {
  return numbers[code].words;
}

bool is_explored(const alphabet *self, gh_opcode code) {
  return collector_offers(self->header->collector, code) && !(self->bounds.without >> code & 1) &&
         code != GH_OP_FINISH && !builds_structure(code);
}

uint32_t longest_length(const alphabet *self, const gh_kind *kind) {
  return GH_MAX(kind->min_length, GH_MIN(kind->max_length, self->bounds.length));
}

static uint32_t twins_of(const alphabet *self, gh_op op) {
  op_slots slots = slots_of(&op);
  uint64_t named = 0;
  uint64_t twins = 0;
  GH_EACH (slot, slots) {
    uint64_t bit = **slot < self->bounds.roots ? UINT64_C(1) << **slot : 0;
    twins |= bit >> 1 & ~named;
    named |= bit;
  }
  return (uint32_t)twins;
}

static void spell(alphabet *self, gh_op op, const char *rest);

static bool reaches_root_sets(gh_opcode code, char operand) {
  bool is_handle = operand == TARGET && (code == GH_OP_PROTECT || code == GH_OP_UNPROTECT);
  return is_handle || code == GH_OP_COPY || operand == DATA_PLACE;
}

static void spell_set_slots(alphabet *self, gh_op *op, gh_slot *slot, const char *part) {
  const gh_collector *collector = self->header->collector;
  for (size_t set = 0; set < collector->root_sets.count && reaches_root_sets(op->code, *part);
       set++) {
    for (gh_slot i = 0; i < GH_MIN(self->bounds.roots, collector->root_sets.items[set].capacity);
         i++) {
      *slot = gh_first_slot_of(collector, register_count_of(self->header), set) + i;
      spell(self, *op, part + 1);
    }
  }
}

static void spell_slots(alphabet *self, gh_op *op, gh_slot *slot, const char *part) {
  gh_slot end = *part == SOURCE ? register_count_of(self->header) : self->bounds.roots;
  for (*slot = 0; *slot < end; ++*slot)
    spell(self, *op, part + 1);
  spell_set_slots(self, op, slot, part);
}

static void spell_places(alphabet *self, gh_op op, const char *part) {
  const gh_collector *collector = self->header->collector;
  size_t counts[GH_ROOT] = {[GH_FIELD] = self->most_fields};
  if (*part == PLACE) {
    counts[GH_EDGE] = collector->edges.count;
    GH_EACH (kind, collector->kinds)
      counts[GH_KEY] = kind->keyed ? self->bounds.roots : counts[GH_KEY];
  }
  for (gh_slot holder = 0; holder < self->bounds.roots; holder++) {
    for (gh_access access = GH_FIELD; access < GH_ROOT; access++) {
      for (uint32_t index = 0; index < counts[access]; index++) {
        op.place = (gh_place){holder, access, index};
        spell(self, op, part + 1);
      }
    }
  }
  op.place = (gh_place){.access = GH_ROOT};
  spell_set_slots(self, &op, &op.place.slot, part);
}

static void spell_numbers(alphabet *self, gh_op op, range values, const char *part) {
  for (op.number = values.first; op.number <= values.last && self->letters.count <= MOST_LETTERS;
       op.number += GH_MAX(values.step, 1))
    spell(self, op, part + 1);
}

static void spell_choices(alphabet *self, gh_op op, const char *part) {
  for (; choice_name(self->header->collector, (enum operand) * part, op.choice); op.choice++)
    if (*part != KIND || self->bounds.kinds >> op.choice & 1)
      spell(self, op, part + 1);
}

static void spell(alphabet *self, gh_op op, const char *rest) {
  const gh_collector *collector = self->header->collector;
  const char *part = rest + strcspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  if (self->letters.count > MOST_LETTERS)
    return;
  switch (*part) {
  case '\0':
    if (is_valid_op(collector, &op, NULL))
      GH_PUSH(self->letters, (letter){op, twins_of(self, op)});
    break;
  case TARGET:
  case SOURCE:
    spell_slots(self, &op, *part == TARGET ? &op.target : &op.source, part);
    break;
  case PLACE:
  case DATA_PLACE:
    spell_places(self, op, part);
    break;
  case NUMBER:
  case COUNT:
    spell_numbers(self, op, numbers[op.code], part);
    break;
  case LENGTH: {
    const gh_kind *kind = &collector->kinds.items[op.choice];
    spell_numbers(self, op, (range){kind->min_length, longest_length(self, kind), 1}, part);
    break;
  }
  default:
    spell_choices(self, op, part);
  }
}

static void spell_code(alphabet *self, gh_opcode code) {
  if (is_explored(self, code))
    spell(self, (gh_op){.code = code}, op_forms[code].pattern);
}

/* Allocation comes last, since the others can share one snapshot of their state. */
bool spell_alphabet(alphabet *self, const trace_header *header, bounds limits, gh_error *error) {
  const gh_collector *collector = header->collector;
  *self = (alphabet){.bounds = limits, .header = header};
  for (size_t i = 0; i < collector->kinds.count; i++) {
    const gh_kind *kind = &collector->kinds.items[i];
    if (limits.kinds >> i & 1)
      self->most_fields =
          GH_MAX(self->most_fields, gh_kind_field_count(kind, longest_length(self, kind)));
  }
  for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
    if (code != GH_OP_NEW)
      spell_code(self, code);
  spell_code(self, GH_OP_NEW);
  return self->letters.count <= MOST_LETTERS ||
         gh_fail(error,
                 "these bounds allow more than %d different operations; lower --roots or "
                 "--length, or choose with --kind",
                 MOST_LETTERS);
}

static bool has_room_for_frame(const alphabet *self, const gh_graph *graph, uint32_t set) {
  const gh_collector *collector = self->header->collector;
  gh_slot last = gh_first_slot_of(collector, register_count_of(self->header), set) +
                 GH_MIN(self->bounds.roots, collector->root_sets.items[set].capacity) - 1;
  return graph->roots.items[last].role == GH_ROLE_UNUSED;
}

static bool stays_within_bounds(const alphabet *self, const gh_state *state, const gh_op *op) {
  switch (op->code) {
  case GH_OP_ENTER:
    return state->relocation.hazards < MOST_NESTING;
  case GH_OP_PROTECT:
    return state->graph.roots.items[op->target].detail < MOST_NESTING;
  case GH_OP_PUSH:
    return has_room_for_frame(self, &state->graph, op->choice);
  default:
    return true;
  }
}

size_t list_letters(const alphabet *self, const gh_checker *checker, bool symmetric,
                    uint32_t *list) {
  const gh_state *state = gh_checker_state(checker);
  const gh_value *roots = state->graph.roots.items;
  uint32_t twins = 0;
  for (gh_slot slot = 0; symmetric && slot + 1 < self->bounds.roots; slot++)
    twins |= (uint32_t)(roots[slot].node == roots[slot + 1].node &&
                        roots[slot].data == roots[slot + 1].data)
             << slot;
  size_t count = 0;
  for (uint32_t i = 0; i < self->letters.count; i++) {
    const letter *next = &self->letters.items[i];
    if (!(next->twins & twins) && gh_checker_applies(checker, &next->op) &&
        stays_within_bounds(self, state, &next->op))
      list[count++] = i;
  }
  return count;
}
