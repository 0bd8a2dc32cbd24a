/* An open hash table finds a state's number, and the whole key is then compared, so a collision
 * costs only time. The bits of a slot that the number does not need hold more of the hash. Neither
 * the table nor the keys fit in a cache, so states are taken in groups whose misses overlap. */
#include "visited.h"

#include <ghostheap/support.h>

enum { GROUP = 64, FIRST_SLOTS = 1 << 12 };

typedef struct slots {
  uint32_t *items; /* zero, or a tag and a state's number plus one */
  uint32_t mask;
} slots;

static slots slots_in(const bulk *table) {
  return (slots){table->start, (uint32_t)(table->bytes / sizeof(uint32_t) - 1)};
}

static uint64_t hash_of(state_key state) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < state.width; i++)
    hash = (hash ^ state.limbs[i] ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15);
  hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return hash ^ hash >> 32;
}

static uint32_t tag_of(slots table, uint64_t hash) {
  return (uint32_t)(hash >> 32) & ~table.mask;
}

/* The first slot from `place` on that is empty or has this tag. */
static uint32_t probe(slots table, uint32_t place, uint32_t tag) {
  place &= table.mask;
  while (table.items[place] != 0 && (table.items[place] & ~table.mask) != tag)
    place = (place + 1) & table.mask;
  return place;
}

static bool are_equal(state_key a, state_key b) {
  uint32_t difference = 0;
  for (uint32_t i = 0; i < a.width; i++)
    difference |= a.limbs[i] ^ b.limbs[i];
  return difference == 0;
}

static size_t hash_group(slots table, const rows *from, size_t first, uint64_t *hashes) {
  size_t count = GH_MIN(from->count - first, GROUP);
  for (size_t i = 0; i < count; i++) {
    hashes[i] = hash_of(key_at(from, first + i));
    __builtin_prefetch(&table.items[hashes[i] & table.mask]);
  }
  return count;
}

static void index_all(visited *self) {
  slots table = slots_in(&self->table);
  uint64_t hashes[GROUP];
  for (size_t first = 0; first < self->states.count; first += GROUP) {
    size_t count = hash_group(table, &self->states, first, hashes);
    for (size_t i = 0; i < count; i++) {
      uint32_t place = (uint32_t)hashes[i] & table.mask;
      while (table.items[place] != 0)
        place = (place + 1) & table.mask;
      table.items[place] = tag_of(table, hashes[i]) | (uint32_t)(first + i + 1);
    }
  }
}

/* Storage that has not been touched yet takes no memory, so it is not counted. */
static bool make_room(visited *self, size_t count, uint32_t width) {
  size_t slot_count = FIRST_SLOTS;
  while (slot_count / 4 * 3 < count)
    slot_count *= 2;
  size_t table_bytes = GH_MAX(slot_count * sizeof(uint32_t), self->table.bytes);
  size_t bytes = bytes_of_rows(count, width);
  if (slot_count - 1 > UINT32_MAX || bytes + table_bytes > self->most_bytes ||
      (bytes > self->storage.bytes && !resize_bulk(&self->storage, bytes + bytes / 2)))
    return false;
  self->states.limbs = self->storage.start;
  if (table_bytes == self->table.bytes && width == self->states.width)
    return true;
  widen_rows(&self->states, width);
  free_bulk(&self->table);
  if (!resize_bulk(&self->table, table_bytes))
    return false;
  index_all(self);
  return true;
}

static void visit(visited *self, slots table, const rows *found, size_t index, uint32_t place,
                  uint32_t tag) {
  state_key state = key_at(found, index);
  for (;; place++) {
    place = probe(table, place, tag);
    if (table.items[place] == 0)
      break;
    if (are_equal(key_at(&self->states, (table.items[place] & table.mask) - 1), state))
      return;
  }
  add_row(&self->states, *row_at(found, index), state);
  table.items[place] = tag | (uint32_t)self->states.count;
}

bool visit_all(visited *self, rows *found) {
  widen_rows(found, self->states.width);
  if (!make_room(self, self->states.count + found->count, found->width))
    return false;
  slots table = slots_in(&self->table);
  uint64_t hashes[GROUP];
  uint32_t places[GROUP];
  for (size_t first = 0; first < found->count; first += GROUP) {
    size_t count = hash_group(table, found, first, hashes);
    for (size_t i = 0; i < count; i++) {
      places[i] = probe(table, (uint32_t)hashes[i], tag_of(table, hashes[i]));
      uint32_t number = table.items[places[i]] & table.mask;
      __builtin_prefetch(row_at(&self->states, number - (number != 0)));
    }
    for (size_t i = 0; i < count; i++)
      visit(self, table, found, first + i, places[i], tag_of(table, hashes[i]));
  }
  return true;
}

void visited_free(visited *self) {
  free_bulk(&self->storage);
  free_bulk(&self->table);
}
