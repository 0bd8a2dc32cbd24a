#include "kinds.h"

#include "faults.h"
#include "lend.h"

#include <string.h>

enum {
  POINTERS,
  EMPTY,
  DENSE,
  SPARSE,
  WIDE,
  TABLE,
  STRING,
  BYTES,
  INTEGERS,
  WORDS,
  STRUCTS,
  POINTER_GRID,
  STRUCT_GRID,
  SHORT_CUBE,
};

enum { LONGEST = 1 << 20 };

#define DATA_8 "wwwwwwww"
#define DATA_24 DATA_8 DATA_8 DATA_8

/* Between them, the maps use the last bit of a mask, the last byte of a list, and a record that
 * neither could describe. */
const gh_kind kinds[] = {
    [POINTERS] = {"pointers", .element = "p", .max_length = LONGEST},
    [EMPTY] = {"empty"},
    [DENSE] = {"dense", .head = "pwpw"},
    [SPARSE] = {"sparse", .head = "wppppwpppp"},
    [WIDE] = {"wide", .head = "pwwwwwww" DATA_24 DATA_24 "wwwwwwwp"},
    [TABLE] = {"table", .head = "pwpwpwpw" DATA_24 DATA_24 "wpwpwpwp"
                                "wp"},
    [STRING] = {"string", .element = "h", .max_length = LONGEST},
    [BYTES] = {"bytes", .element = "b", .max_length = LONGEST},
    [INTEGERS] = {"integers", .element = "i", .max_length = LONGEST},
    [WORDS] = {"words", .element = "w", .max_length = LONGEST},
    [STRUCTS] = {"structs", .element = "pwp", .max_length = LONGEST},
    [POINTER_GRID] = {"pointer-grid", .element = "pp", .max_length = LONGEST},
    [STRUCT_GRID] = {"struct-grid", .element = "wpwp", .max_length = LONGEST},
    [SHORT_CUBE] = {"short-cube", .element = "hhhh", .max_length = LONGEST},
};

static const uint32_t pointer_table[] = {9, 0, 2, 4, 6, 57, 59, 61, 63, 65};

static const descriptor descriptors[KIND_COUNT] = {
    [POINTERS] = {.rank = 1, .record_bytes = 8, .pointers = {MAP_DENSE, {0x1}}},
    [EMPTY] = {.record_bytes = 0},
    [DENSE] = {.record_bytes = 4 * 8, .pointers = {MAP_DENSE, {0x5}}},
    [SPARSE] = {.record_bytes = 10 * 8, .pointers = {MAP_SPARSE, {0x0a09080705040302}}},
    [WIDE] = {.record_bytes = 64 * 8, .pointers = {MAP_DENSE, {0x8000000000000001}}},
    [TABLE] = {.record_bytes = 66 * 8, .pointers = {MAP_TABLE, {.table = pointer_table}}},
    [STRING] = {.rank = 1, .record_bytes = 2, .is_string = true},
    [BYTES] = {.rank = 1, .record_bytes = 1},
    [INTEGERS] = {.rank = 1, .record_bytes = 4},
    [WORDS] = {.rank = 1, .record_bytes = 8},
    [STRUCTS] = {.rank = 1, .record_bytes = 3 * 8, .pointers = {MAP_SPARSE, {0x0301}}},
    [POINTER_GRID] = {.rank = 2, .record_bytes = 8, .pointers = {MAP_DENSE, {0x1}}},
    [STRUCT_GRID] = {.rank = 2, .record_bytes = 2 * 8, .pointers = {MAP_DENSE, {0x2}}},
    [SHORT_CUBE] = {.rank = 3, .record_bytes = 2},
};

dimensions dimensions_of(uint32_t length) {
  return (dimensions){{length, 2, 2}};
}

const descriptor *lend_descriptors(gh_host *host) {
  descriptor *types = lend(host, "types", sizeof descriptors);
  uint32_t *table = lend(host, "tables", sizeof pointer_table);
  memcpy(types, descriptors, sizeof descriptors);
  types[TABLE].pointers.table = memcpy(table, pointer_table, sizeof pointer_table);
  if (PART_FAULT(host, "wrong-descriptor"))
    types[STRUCT_GRID].pointers.bits = 0x3;
  if (PART_FAULT(host, "sparse-list-repeats"))
    types[STRUCTS].pointers.bits = 0x030101;
  return types;
}

uint64_t kind_object_bytes(uint32_t kind, uint32_t length) {
  dimensions shape = dimensions_of(length);
  return (words_needed(&descriptors[kind], shape.extents) - 1) * sizeof(word);
}
