#include "slot_table.h"

#include "ghost.h"

static bool can_be_taken(const slot_table *self, const slot *candidate) {
  return candidate->kind == KIND_FREE && candidate->generation < self->generations;
}

/* The cursor goes back only as slots are released, so it passes each once between two sweeps. */
slot *slot_table_take(slot_table *self) {
  while (self->cursor < self->unused && !can_be_taken(self, self->cursor))
    self->cursor++;
  if (self->cursor == self->end)
    return NULL;
  if (self->cursor == self->unused)
    *self->unused++ = (slot){.kind = KIND_FREE};
  return self->cursor;
}

void slot_table_release(slot_table *self, slot *dead) {
  uint32_t next = FAULT(GENERATION_NOT_BUMPED) ? dead->generation : dead->generation + 1;
  *dead =
      (slot){KIND_FREE, .generation = FAULT(GENERATION_WRAPS) ? next % self->generations : next};
  if (dead < self->cursor && !FAULT(CURSOR_NEVER_GOES_BACK))
    self->cursor = dead;
}

value slot_table_handle(const slot_table *self, const slot *living) {
  return handle_value(slot_table_index(self, living), living->generation);
}

slot *slot_table_find(const slot_table *self, value handle) {
  if (!is_handle(handle) && !(FAULT(INTEGER_TAKEN_FOR_HANDLE) && is_integer(handle)))
    return NULL;
  if (index_in(handle) >= slot_table_index(self, self->unused))
    return NULL;
  slot *found = &self->start[index_in(handle)];
  return found->generation == generation_in(handle) || FAULT(GENERATION_NOT_CHECKED) ? found : NULL;
}
