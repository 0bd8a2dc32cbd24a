#include "sample.h"

#include "../trace/syntax.h"
#include "../trace/write.h"
#include "testing.h"

#include <stdlib.h>

static gh_slot draw_slot(const trace_header *header) {
  const gh_collector *collector = header->collector;
  gh_slot count =
      gh_first_slot_of(collector, register_count_of(header), collector->root_sets.count);
  gh_slot slot = draw_below(count - 1);
  return slot + (slot >= nil_slot_of(header));
}

static gh_place draw_place(const trace_header *header, gh_access last) {
  gh_place place = {draw_slot(header), (gh_access)draw_below(last + 1)};
  if (place.access == GH_KEY)
    place.index = draw_slot(header);
  else if (place.access != GH_ROOT)
    place.index =
        draw_below(place.access == GH_EDGE ? (uint32_t)header->collector->edges.count : 100);
  return place;
}

/* The operands that its form lacks are zero. */
static gh_op draw_op(const trace_header *header) {
  gh_op op = {.code = (gh_opcode)draw_below(GH_OPCODE_COUNT)};
  for (const char *part = op_forms[op.code].pattern; *part; part++) {
    if (*part == TARGET)
      op.target = draw_slot(header);
    if (*part == SOURCE)
      op.source = draw_below(4) ? draw_slot(header) : nil_slot_of(header);
    if (*part == PLACE || *part == DATA_PLACE)
      op.place = draw_place(header, *part == PLACE ? GH_KEY : GH_ROOT);
    if (*part == NUMBER || *part == COUNT || *part == LENGTH)
      op.number = UINT64_MAX >> draw_below(64) >> draw_below(64);
    if (*part == (char)choice_operand(op.code))
      op.choice = draw_below(*part == KIND ? (uint32_t)header->collector->kinds.count : 2);
  }
  return op;
}

trace draw_trace(size_t length) {
  trace result = {.header = standard_header(sample_collector())};
  result.header.fault = draw_below(2) ? 0 : GH_NO_FAULT;
  result.header.settings[SETTING_ROOTS] = 1 + draw_below(12);
  result.header.settings[RUN_SETTING_COUNT] = 1 + draw_below(40);
  result.header.settings[RUN_SETTING_COUNT + 1] = draw_below(2);
  while (result.ops.count < length) {
    gh_op op = draw_op(&result.header);
    bool fills = op.code == GH_OP_FILL_TREE || op.code == GH_OP_FILL_RANDOM;
    bool fits = !fills || GH_FIRST_FILLED + op.number <= nil_slot_of(&result.header);
    fits &= !builds_structure(op.code) || op.number <= MAX_STRUCTURE / length;
    if (is_valid_op(sample_collector(), &op, NULL) && fits)
      GH_PUSH(result.ops, op);
  }
  return result;
}

trace parse_trace(const char *text, mention *expected) {
  gh_source source = {"a.trace", (char *)text};
  trace result;
  gh_error error;
  cr_assert(read_trace(&source, sample_collector(), &result, expected, &error), "%s",
            error.message);
  return result;
}

const char *into_text(trace *given) {
  char *text = trace_text(given);
  const char *kept = text_of("%s", text);
  free(text);
  trace_free(given);
  return kept;
}
