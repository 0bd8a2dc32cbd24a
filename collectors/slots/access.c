/* Reading and writing objects. Every operand is checked before anything changes, so only a weak box
 * ever comes to hold a stale handle. */
#include "internal.h"

#include <string.h>

static bool is_stale(const slots *self, value item) {
  return is_handle(item) && !slot_table_find(&self->table, item);
}

/* Why a call cannot use this object. */
static slots_status error_for(const slots *self, value holder) {
  return is_stale(self, holder) ? SLOTS_STALE : SLOTS_MISUSE;
}

static slot *find_kind(const slots *self, value handle, object_kind kind) {
  slot *found = slot_table_find(&self->table, handle);
  return found && found->kind == kind ? found : NULL;
}

static value *find_field(const slots *self, value handle, uint32_t field) {
  slot *holder = slot_table_find(&self->table, handle);
  if (!holder)
    return NULL;
  bool tail_has_fields = holder->kind != KIND_TABLE && holder->kind != KIND_STRING;
  uint32_t count = tail_has_fields ? holder->length : holder->head;
  return field < count ? &holder->block->values[field] : NULL;
}

slots_status slots_get(const slots *self, value holder, uint32_t field, value *result) {
  const value *place = find_field(self, holder, field);
  *result = NIL;
  if (!place)
    return error_for(self, holder);
  if (is_stale(self, *place))
    return SLOTS_STALE;
  *result = *place;
  return SLOTS_OK;
}

slots_status slots_set(slots *self, value holder, uint32_t field, value item) {
  if (is_stale(self, item))
    return SLOTS_STALE;
  value *place = find_field(self, holder, field);
  if (!place)
    return error_for(self, holder);
  *place = item;
  return SLOTS_OK;
}

slots_status slots_characters(slots *self, value string, char **result) {
  slot *holder = find_kind(self, string, KIND_STRING);
  if (!holder)
    return error_for(self, string);
  *result = holder->block ? (char *)holder->block->values : NULL;
  return SLOTS_OK;
}

static value *find_entry(const slot *table, value key) {
  for (uint32_t i = table->head; i < table->length; i += ENTRY_VALUES)
    if (is_same(table->block->values[i], key))
      return &table->block->values[i];
  return NULL;
}

slots_status slots_look_up(const slots *self, value table, value key, value *result) {
  *result = NIL;
  if (is_stale(self, key))
    return SLOTS_STALE;
  const slot *holder = find_kind(self, table, KIND_TABLE);
  if (!holder)
    return error_for(self, table);
  const value *entry = find_entry(holder, key);
  if (entry)
    *result = entry[1];
  return SLOTS_OK;
}

slots_status slots_key(const slots *self, value table, uint32_t number, value *result) {
  *result = NIL;
  const slot *holder = find_kind(self, table, KIND_TABLE);
  if (!holder)
    return error_for(self, table);
  size_t place = holder->head + (size_t)number * ENTRY_VALUES;
  if (place < holder->length)
    *result = holder->block->values[place];
  return SLOTS_OK;
}

/* Where there is no room to double, there may be for a quarter more entries. */
static bool grow_a_little(slots *self, slot *table) {
  size_t entries = (table->length - table->head) / ENTRY_VALUES;
  size_t more = entries / 4 * ENTRY_VALUES;
  return more > 0 && slots_resize(self, table, table->length + more);
}

/* An interpreter has popped the operands by now, so nothing else may be keeping them alive. */
static bool grow(slots *self, slot *table, value key, value item) {
  value *scope = slots_push(self, TEMPORARIES, OWN_TEMPORARIES);
  if (!scope)
    return false;
  scope[0] = slot_table_handle(&self->table, table);
  scope[1] = key;
  scope[2] = FAULT(OPERAND_UNROOTED) ? NIL : item;
  bool has_grown = slots_resize(self, table, 2 * (size_t)table->block->capacity + 1);
  if (FAULT(DEEP_RETRY_IS_UNROOTED))
    slots_pop(self, TEMPORARIES, scope);
  has_grown = has_grown || grow_a_little(self, table);
  if (has_grown || !FAULT(FAILED_GROWTH_LEAVES_SCOPE))
    slots_pop(self, TEMPORARIES, scope);
  return has_grown;
}

static slots_status add_entry(slots *self, slot *table, value key, value item) {
  bool has_room = table->length < table->block->capacity || grow(self, table, key, item);
  if (has_room || FAULT(FAILED_GROWTH_ADDS_ENTRY)) {
    table->block->values[table->length++] = key;
    table->block->values[table->length++] = item;
  }
  return has_room ? SLOTS_OK : SLOTS_NO_ROOM;
}

/* The last entry takes its place. */
static void remove_entry(slot *table, value *entry) {
  table->length -= ENTRY_VALUES;
  memmove(entry, &table->block->values[table->length], ENTRY_VALUES * sizeof(value));
}

slots_status slots_put(slots *self, value table, value key, value item) {
  if (is_stale(self, key) || is_stale(self, item))
    return SLOTS_STALE;
  slot *holder = find_kind(self, table, KIND_TABLE);
  if (!holder)
    return error_for(self, table);
  value *entry = find_entry(holder, key);
  if (!entry)
    return is_same(item, NIL) ? SLOTS_OK : add_entry(self, holder, key, item);
  if (is_same(item, NIL))
    remove_entry(holder, entry);
  else
    entry[1] = item;
  return SLOTS_OK;
}
