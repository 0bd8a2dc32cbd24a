#include "rows.h"

#include <string.h>

void widen_rows(rows *self, uint32_t width) {
  rows before = *self;
  if (width <= before.width)
    return;
  self->width = width;
  for (size_t i = self->count; i-- > 0;) {
    memmove(row_at(self, i), row_at(&before, i), bytes_of_rows(1, before.width));
    memset(row_at(self, i) + 1 + before.width, 0, (width - before.width) * sizeof(uint32_t));
  }
}

void add_row(rows *self, uint32_t parent, state_key state) {
  widen_rows(self, state.width);
  uint32_t *row = row_at(self, self->count++);
  row[0] = parent;
  for (uint32_t i = 0; i < self->width; i++)
    row[i + 1] = limb_of(state, i);
}
