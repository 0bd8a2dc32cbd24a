#include "plugin_kinds.h"

#include "../parts/lend.h"

#include <string.h>

enum { POINTERS, DENSE, REFERENCE, WEAK_ARRAY, TABLE, EPHEMERONS };
enum { LONGEST = 1 << 20 };

_Static_assert((int)GH_WEAK_KEYS == WEAK_KEYS && (int)GH_WEAK_VALUES == WEAK_VALUES,
               "weakness is passed on as it is");

const gh_edge incremental_edges[] = {{"referent", .weak = true, .cleared = GH_CLEARED_FIRST}};

const gh_kind incremental_kinds[] = {
    [POINTERS] = {"pointers", .element = "p", .max_length = LONGEST},
    [DENSE] = {"dense", .head = "pwpw"},
    [REFERENCE] = {"weak-ref", .edges = 1},
    [WEAK_ARRAY] = {"weak-array", .element = "p", .max_length = LONGEST, .weakness = GH_WEAK_VALUES,
                    .changes_weakness = true},
    [TABLE] = {"table", .element = "p", .max_length = LONGEST, .keyed = true,
               .changes_weakness = true},
    [EPHEMERONS] = {"ephemerons", .weakness = GH_WEAK_KEYS, .keyed = true,
                    .changes_weakness = true},
};

#define VECTOR(role_)                                                                              \
  {                                                                                                \
    .rank = 1, .record_bytes = 8, .role = (role_), .pointers = { MAP_DENSE, {0x1} }                \
  }

static const descriptor descriptors[] = {
    [POINTERS] = VECTOR(PLAIN),
    [DENSE] = {.record_bytes = 4 * 8, .pointers = {MAP_DENSE, {0x5}}},
    [REFERENCE] = VECTOR(WEAK_REFERENCE),
    [WEAK_ARRAY] = VECTOR(CONTAINER),
    [TABLE] = VECTOR(CONTAINER),
    [EPHEMERONS] = VECTOR(CONTAINER),
};

static uint32_t elements_for(uint32_t kind, uint32_t length) {
  return kind == REFERENCE ? 1 : length;
}

uint64_t incremental_object_bytes(uint32_t kind, uint32_t length) {
  length = elements_for(kind, length) + (descriptors[kind].role == PLAIN ? 0 : TAIL_RECORDS);
  return (words_needed(&descriptors[kind], &length) - 1) * sizeof(word);
}

const descriptor *lend_incremental_descriptors(gh_host *host) {
  lend(host, "tables", sizeof(word)); /* the spec asks for it, though no map here has one */
  return memcpy(lend(host, "types", sizeof descriptors), descriptors, sizeof descriptors);
}

object *allocate_kind(incremental *collector, const descriptor *type, uint32_t kind,
                      uint32_t length) {
  if (type->role == PLAIN)
    return incremental_allocate(collector, type, &length);
  unsigned weakness = kind == REFERENCE ? WEAK_VALUES : incremental_kinds[kind].weakness;
  return incremental_allocate_container(collector, type, elements_for(kind, length), weakness);
}
