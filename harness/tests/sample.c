#include "sample.h"

#include "../trace/syntax.h"
#include "../trace/write.h"
#include "testing.h"

#include <stdlib.h>

static void nothing(void) {
}
#define CALLBACK(name) .name = (__typeof__(table.name))nothing

static const gh_kind kinds[] = {
    {.name = "array", .element = "p", .max_length = 100, .edges = 3, .keyed = true},
    {.name = "pair", .head = "pw"},
    {.name = "big-array", .element = "p", .min_length = 50, .max_length = 100},
};
static const gh_edge edges[] = {{.name = "class"}, {.name = "weak-next", .weak = true}};
static const gh_root_set root_sets[] = {
    {.name = "statics", .layout = "ppw"},
    {.name = "stack", .frames = (const char *const[]){"p", "pw", NULL}, .capacity = 6},
};
static const gh_operation operations[] = {
    {.name = "defragment", .act = (void (*)(void *))nothing},
    {.name = "memcpy", .store = (gh_store_function *)nothing, .accesses = 1 << GH_FIELD},
};
static const gh_setting settings[] = {
    {.name = "cells", .standard = 32, .min = 1, .search_max = 64, .max = 1000},
    {.name = "mode", .choices = (const char *const[]){"eager", "lazy", NULL}},
};
static const char *const hazards[] = {"native", "thread"};
static const gh_safepoint safepoints[] = {{"loop", true}, {"call"}};
static const gh_fault faults[] = {{"no-barrier", NULL, {"ObjInv"}}};

static const gh_collector table = {
    GH_PLUGIN_HEADER,
    .name = "sample1.0",
    .runtime_version = "1.0.9",
    .traits = GH_NON_MOVING | GH_FALLIBLE | GH_HEEDS_URGING,
    .hazards = GH_LIST(hazards),
    .safepoints = GH_LIST(safepoints),
    .kinds = GH_LIST(kinds),
    .edges = GH_LIST(edges),
    .root_sets = GH_LIST(root_sets),
    .operations = GH_LIST(operations),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    CALLBACK(open),
    CALLBACK(allocate),
    CALLBACK(load),
    CALLBACK(store),
    CALLBACK(copy),
    CALLBACK(collect),
    CALLBACK(step),
    CALLBACK(peek_root),
    CALLBACK(peek_field),
    CALLBACK(peek_entry),
    CALLBACK(store_data),
    CALLBACK(push),
    CALLBACK(pop),
    CALLBACK(object_bytes),
    CALLBACK(offset),
    CALLBACK(outside),
    CALLBACK(weaken),
    CALLBACK(load_key),
    CALLBACK(attach_finalizer),
    CALLBACK(revive),
    CALLBACK(drain),
    CALLBACK(shutdown),
    CALLBACK(set_hazard),
    CALLBACK(poll),
    CALLBACK(compact),
    CALLBACK(request_compaction),
    CALLBACK(set_pinned),
    CALLBACK(protect),
    CALLBACK(unprotect),
};

const gh_collector *sample_collector(void) {
  static const gh_collector *adopted;
  gh_error error;
  if (!adopted) {
    adopted = gh_collector_adopt(&table, "sample", &error);
    cr_assert(adopted, "%s", error.message);
  }
  return adopted;
}

static gh_slot draw_slot(const trace_header *header) {
  gh_slot count =
      gh_first_slot_of(header->collector, register_count_of(header), GH_COUNT_OF(root_sets));
  gh_slot slot = draw_below(count - 1);
  return slot + (slot >= nil_slot_of(header));
}

static gh_place draw_place(const trace_header *header, gh_access last) {
  gh_place place = {draw_slot(header), (gh_access)draw_below(last + 1)};
  if (place.access == GH_KEY)
    place.index = draw_slot(header);
  else if (place.access != GH_ROOT)
    place.index = draw_below(place.access == GH_EDGE ? GH_COUNT_OF(edges) : 100);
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
      op.choice = draw_below(*part == KIND ? GH_COUNT_OF(kinds) : 2);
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
