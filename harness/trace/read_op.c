/* A line is matched against each pattern in turn. If none fits, they are all tried again to gather
 * what would have been right at the furthest word that any of them reached. */
#include "read_op.h"

#include "syntax.h"

#include <ctype.h>
#include <string.h>

typedef struct matcher {
  const trace_header *header;
  const word *next;
  const word *furthest;
  gh_guess *guess; /* on the second round */
  char expected[512];
} matcher;

static bool is_explaining(const matcher *self) {
  return self->guess && self->next == self->furthest;
}

/* Always false. */
static bool miss(matcher *self, const char *what) {
  self->furthest = GH_MAX(self->furthest, self->next);
  size_t used = is_explaining(self) ? strlen(self->expected) : 0;
  if (is_explaining(self) && !strstr(self->expected, what))
    snprintf(self->expected + used, sizeof self->expected - used, "%s%s", used ? " or " : "", what);
  return false;
}

static bool accept(matcher *self, const char *text) {
  if (is_explaining(self) && isalpha((unsigned char)*text))
    gh_guess_offer(self->guess, text);
  bool found = is_word(self->next, text);
  self->next += found;
  return found;
}

static bool match_literal(matcher *self, const char *start, size_t length) {
  char text[16] = {0};
  char quoted[sizeof text + 2] = "";
  if (accept(self, memcpy(text, start, length)))
    return true;
  if (is_explaining(self))
    snprintf(quoted, sizeof quoted, "'%s'", text);
  return miss(self, quoted);
}

static bool match_number(matcher *self, uint64_t limit, uint64_t *number, const char *what) {
  uint64_t found;
  if (!parse_number(self->next->text, &found) || found > limit)
    return miss(self, what);
  *number = found;
  self->next++;
  return true;
}

static bool match_choice(matcher *self, enum operand operand, uint32_t *choice, const char *what) {
  const char *name;
  uint32_t index = 0;
  for (; (name = choice_name(self->header->collector, operand, index)); index++) {
    if (accept(self, name)) {
      *choice = index;
      return true;
    }
  }
  return index > 0 && miss(self, what);
}

static bool match_register(matcher *self, gh_slot *slot) {
  uint64_t number;
  const char *text = self->next->text;
  if (text[0] != 'r' || !parse_number(text + 1, &number))
    return miss(self, "a root such as r0");
  _Static_assert(MAX_ROOTS == 20000000, "the message names the last register");
  if (number >= MAX_ROOTS)
    return miss(self, "a root up to r19999999");
  *slot = (gh_slot)number;
  self->next++;
  return true;
}

static bool match_slot(matcher *self, gh_slot *slot) {
  const gh_collector *collector = self->header->collector;
  uint32_t set = 0;
  uint64_t index = 0;
  if (match_register(self, slot))
    return true;
  if (!match_choice(self, ROOT_SET, &set, "a root set") || !match_literal(self, ".", 1) ||
      !match_number(self, collector->root_sets.items[set].capacity - 1, &index,
                    "the number of a slot that this set has"))
    return false;
  *slot = gh_first_slot_of(collector, register_count_of(self->header), set) + (gh_slot)index;
  return true;
}

static bool match_source(matcher *self, gh_slot *slot) {
  *slot = nil_slot_of(self->header);
  return match_literal(self, "nil", 3) || match_slot(self, slot);
}

static bool match_field(matcher *self, gh_place *place) {
  uint64_t index = 0;
  if (match_number(self, GH_MAX_FIELDS, &index, "a field's number")) {
    *place = (gh_place){place->slot, GH_FIELD, (uint32_t)index};
    return true;
  }
  place->access = GH_EDGE;
  return match_choice(self, PLACE, &place->index, "an edge");
}

static bool match_place(matcher *self, gh_place *place, bool may_be_root) {
  if (!match_slot(self, &place->slot))
    return false;
  if (match_literal(self, ".", 1))
    return match_field(self, place);
  place->access = GH_KEY;
  if (match_literal(self, "[", 1))
    return match_slot(self, &place->index) && match_literal(self, "]", 1);
  place->access = GH_ROOT;
  return may_be_root;
}

static bool match_optional(matcher *self, char operand, gh_op *op) {
  if (operand == KIND) {
    match_choice(self, KIND, &op->choice, "a kind");
    return true;
  }
  op->number = operand == COUNT ? 1 : self->header->collector->kinds.items[op->choice].min_length;
  match_number(self, UINT64_MAX, &op->number, operand == COUNT ? "a count" : "a length");
  return true;
}

static bool match_part(matcher *self, const char *part, size_t length, gh_op *op) {
  switch (*part) {
  case TARGET:
    return match_slot(self, &op->target);
  case SOURCE:
    return match_source(self, &op->source);
  case PLACE:
  case DATA_PLACE:
    return match_place(self, &op->place, *part == DATA_PLACE);
  case NUMBER:
    return match_number(self, UINT64_MAX, &op->number, "a number");
  case COUNT:
  case KIND:
  case LENGTH:
    return match_optional(self, *part, op);
  case OPERATION:
    return match_choice(self, OPERATION, &op->choice, "a declared operation");
  case ROOT_SET:
    return match_choice(self, ROOT_SET, &op->choice, "a root set");
  case HAZARD:
    return match_choice(self, HAZARD, &op->choice, "a hazard");
  case SAFEPOINT:
    return match_choice(self, SAFEPOINT, &op->choice, "a safepoint");
  case WEAKNESS:
    return match_choice(self, WEAKNESS, &op->choice, "'none', 'keys', 'values' or 'both'");
  default:
    return match_literal(self, part, length);
  }
}

static bool match_form(matcher *self, const line *text, gh_opcode code, gh_op *op) {
  *op = (gh_op){.code = code};
  self->next = text->words;
  for (const char *part = op_forms[code].pattern; *part; part += *part == ' ') {
    size_t length = strcspn(part, " ");
    if (!match_part(self, part, length, op))
      return false;
    part += length;
  }
  return !self->next->text[0] || miss(self, "the end of the line");
}

/* Only forms that the collector offers are worth suggesting. */
static bool explain_mismatch(const line *text, const trace_header *header, gh_error *error) {
  matcher self = {.header = header, .furthest = text->words};
  gh_guess guess = {0};
  gh_op ignored;
  for (int round = 0; round < 2; round++) {
    for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
      if (collector_offers(header->collector, code))
        match_form(&self, text, code, &ignored);
    guess.wrong = self.furthest->text;
    self.guess = &guess;
  }
  const char *hint = isalpha((unsigned char)*guess.wrong) ? gh_guess_hint(&guess) : "";
  return fail_expecting(error, text, self.furthest, self.expected, hint);
}

static bool explain_invalid(const line *text, const trace_header *header, const gh_op *op,
                            gh_error *error) {
  gh_error cause = {""};
  is_valid_op(header->collector, op, &cause);
  return fail_at(error, text, text->words, "%s", cause.message);
}

bool read_op(const line *text, const trace_header *header, gh_op *op, gh_error *error) {
  matcher self = {.header = header, .furthest = text->words};
  for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
    if (match_form(&self, text, code, op))
      return is_valid_op(header->collector, op, NULL) || explain_invalid(text, header, op, error);
  return explain_mismatch(text, header, error);
}
