/* Every byte that an object takes is charged here, and refunded here. Two bounds watch the total.
 * The threshold says when to collect, and follows the live size. The limit says when to fail, and
 * never changes. Either can be the lower. */
#include "internal.h"

#include <string.h>

typedef void *source(slots *self, size_t bytes);

static void *from_table(slots *self, size_t bytes) {
  (void)bytes;
  return slot_table_take(&self->table);
}

static void *from_storage(slots *self, size_t bytes) {
  return storage_take(&self->storage, bytes);
}

static bool is_time_to_collect(slots *self, size_t bytes) {
  size_t threshold = FAULT(COLLECTS_AT_LIMIT) ? self->config.limit : self->threshold;
  return GH_URGES_COLLECTION(self->host) || self->charged + bytes > threshold;
}

static void *take_within_limit(slots *self, source *take, size_t bytes) {
  if (self->charged + bytes > self->config.limit && !FAULT(LIMIT_IGNORED))
    return NULL;
  if (FAULT(FAILS_AT_THRESHOLD) && self->charged + bytes > self->threshold)
    return NULL;
  return take(self, bytes);
}

/* NULL if even a collection leaves no room. */
static void *request(slots *self, source *take, size_t bytes) {
  if (GH_REFUSES(self->host))
    return NULL;
  void *room = is_time_to_collect(self, bytes) ? NULL : take_within_limit(self, take, bytes);
  if (!room) {
    slots_collect(self);
    room = take_within_limit(self, take, bytes);
  }
  if (room || FAULT(FAILED_REQUEST_IS_CHARGED))
    self->charged += bytes;
  return room;
}

static void free_block(slots *self, block *unwanted) {
  self->charged -= block_bytes(unwanted->capacity);
  if (!FAULT(BLOCK_NEVER_RELEASED))
    storage_release(&self->storage, unwanted);
}

void slots_free(slots *self, slot *dead) {
  if (dead->block)
    free_block(self, dead->block);
  if (!FAULT(DEAD_SLOT_STAYS_CHARGED))
    self->charged -= sizeof(slot);
  slot_table_release(&self->table, dead);
}

/* Only the slot knows where the block is, so no handle has to change. */
bool slots_resize(slots *self, slot *holder, size_t capacity) {
  block *outgrown = holder->block;
  block *fresh = request(self, from_storage, block_bytes(capacity));
  if (FAULT(FAILED_GROWTH_FREES_BLOCK) && !fresh && outgrown)
    free_block(self, outgrown);
  if (!fresh)
    return false;
  fresh->owner = slot_table_index(&self->table, holder);
  holder->block = fresh;
  if (outgrown) {
    memcpy(fresh->values, outgrown->values, holder->length * sizeof(value));
    free_block(self, outgrown);
    self->charged += FAULT(OUTGROWN_BLOCK_STAYS_CHARGED) ? block_bytes(outgrown->capacity) : 0;
  }
  return true;
}

/* The block keeps room to grow by half, in whole entries. The rest of it becomes a gap. */
void slots_trim(slots *self, slot *table) {
  if (!table->block || table->length > table->block->capacity / 4)
    return;
  uint32_t spare = table->length / 2;
  if (!FAULT(DEEP_TRIM_SPLITS_AN_ENTRY))
    spare -= spare % ENTRY_VALUES;
  self->charged -= block_bytes(table->block->capacity) - block_bytes(table->length + spare);
  table->block->capacity = table->length + spare;
}

/* The program has no handle of the object yet, so only this scope keeps it from a collection. */
static bool give_first_block(slots *self, slot *newborn, size_t capacity) {
  value *scope = slots_push(self, TEMPORARIES, 1);
  if (!scope)
    return false;
  if (!FAULT(NEWBORN_UNROOTED))
    *scope = slot_table_handle(&self->table, newborn);
  bool has_block = slots_resize(self, newborn, capacity);
  slots_pop(self, TEMPORARIES, scope);
  return has_block;
}

/* Until it has its block, the object is a sound one with no values. */
slots_status slots_new(slots *self, shape wanted, value *result) {
  size_t length = (size_t)wanted.head + wanted.tail;
  slot *newborn = request(self, from_table, sizeof(slot));
  if (!newborn)
    return SLOTS_NO_ROOM;
  newborn->kind = (uint16_t)wanted.kind;
  if (length > 0 && !give_first_block(self, newborn, length)) {
    if (!FAULT(FAILED_NEW_KEEPS_SLOT))
      slots_free(self, newborn);
    return SLOTS_NO_ROOM;
  }
  newborn->head = wanted.head;
  newborn->length = (uint32_t)length;
  *result = slot_table_handle(&self->table, newborn);
  return SLOTS_OK;
}
