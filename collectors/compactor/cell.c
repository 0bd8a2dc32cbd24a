#include "cell.h"

#include "table.h"

size_t field_bytes(cell_kind kind, uint32_t length) {
  if (is_table(kind))
    return sizeof(table_body);
  return (kind == NODE ? NODE_FIELDS : length) * sizeof(void *);
}

void cell_prepare(cell *self, cell_kind kind, uint32_t length) {
  self->kind = (uint8_t)kind;
  if (kind == NODE) {
    self->length = NODE_FIELDS;
    self->fields[FIRST_EDGE + REQUIRED] = self->fields;
  } else if (!is_table(kind)) {
    self->length = length;
  }
}

edge_kind edge_at(const cell *holder, uint32_t index) {
  switch (holder->kind) {
  case WORDS:
    return DATA;
  case NODE:
    return index < FIRST_EDGE ? DATA : (edge_kind)(index - FIRST_EDGE);
  case WEAK_TABLE:
    return index % 2 == 0 ? WEAK : OPTIONAL;
  default:
    return OPTIONAL;
  }
}
