/* The compactor's objects. Each lives in a cell: a header, and then fields of one word. A reference
 * is the address of the fields, and may have an offset of up to their size added. So the byte
 * before any pointer to an object is inside its cell, be that pointer plain, tagged or interior. */
#ifndef COMPACTOR_CELL_H
#define COMPACTOR_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum cell_kind {
  VECTOR,     /* optional edges */
  WORDS,      /* data */
  NODE,       /* a word of data, and then one edge of each kind */
  TABLE,      /* see table.h */
  WEAK_TABLE, /* an entry goes when its key dies */
  CELL_KIND_COUNT,
} cell_kind;

/* Any edge can also hold an unmanaged pointer, which leads outside the heap. */
typedef enum edge_kind {
  OPTIONAL,
  REQUIRED, /* is never null, and starts as a reference to its own object */
  WEAK,
  TAGGED,   /* has a tag in its three low bits */
  INTERIOR, /* points anywhere in its target */
  EDGE_KIND_COUNT,
  DATA = EDGE_KIND_COUNT, /* is no edge, whatever it looks like */
} edge_kind;

typedef enum cell_color { FREE, WHITE, GRAY, BLACK } cell_color;

typedef struct cell {
  uint8_t color;
  uint8_t kind;
  bool is_pinned;    /* the program's to set, between calls to the collector */
  uint32_t length;   /* how many fields are in use */
  uint32_t identity; /* the program's own, which moves with the object */
  uint32_t record;   /* its place in the plan of a compaction, from 1; otherwise 0 */
  void *fields[];
} cell;

enum { FIRST_EDGE = 1, NODE_FIELDS = FIRST_EDGE + EDGE_KIND_COUNT };

/* `reference` has no offset. */
static inline cell *cell_of(const void *reference) {
  return (cell *)reference - 1;
}

static inline bool is_table(cell_kind kind) {
  return kind == TABLE || kind == WEAK_TABLE;
}

/* How much a new object needs after its header. Only a vector or words have a `length`. */
size_t field_bytes(cell_kind kind, uint32_t length);

/* Makes an object in a cell that is all zero. */
void cell_prepare(cell *self, cell_kind kind, uint32_t length);

edge_kind edge_at(const cell *holder, uint32_t index);

#endif
