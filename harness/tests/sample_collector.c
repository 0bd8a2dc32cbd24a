#include "sample.h"

#include <stdlib.h>
#include <string.h>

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
  if (!adopted && !(adopted = gh_collector_adopt(&table, "sample", &error))) {
    fprintf(stderr, "%s\n", error.message);
    abort();
  }
  return adopted;
}

static bool is_same_op(const gh_op *a, const gh_op *b) {
  return a->code == b->code && a->target == b->target && a->source == b->source &&
         a->place.slot == b->place.slot && a->place.access == b->place.access &&
         a->place.index == b->place.index && a->choice == b->choice && a->number == b->number;
}

bool is_same_trace(const trace *a, const trace *b) {
  bool same = a->ops.count == b->ops.count && a->header.fault == b->header.fault &&
              memcmp(a->header.settings, b->header.settings, sizeof a->header.settings) == 0;
  for (size_t i = 0; same && i < a->ops.count; i++)
    same = is_same_op(&a->ops.items[i], &b->ops.items[i]);
  return same;
}
