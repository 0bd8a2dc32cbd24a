/* Which words of a record are pointers. A record is a fixed object's fields, one element of an
 * array, or the slots of a frame. */
#ifndef COLLECTORS_POINTER_MAP_H
#define COLLECTORS_POINTER_MAP_H

#include <stdint.h>

typedef enum map_form {
  MAP_DENSE,  /* bit i of `bits` is set if word i is a pointer */
  MAP_SPARSE, /* the bytes of `bits` name words from 1, in ascending order; 0 ends them */
  MAP_TABLE,  /* `table` has a count, and then that many words counted from 0 */
} map_form;

/* All zero is a record with no pointers. */
typedef struct pointer_map {
  map_form form;
  union {
    uint64_t bits;
    const uint32_t *table;
  };
} pointer_map;

/* What a collector does with each slot that holds a pointer, be it null or outside the heap. */
typedef struct visitor {
  void (*visit)(void *collector, void **slot);
  void *collector;
  struct gh_host *host;
} visitor;

void visit_record(const visitor *self, void **record, pointer_map map);

#endif
