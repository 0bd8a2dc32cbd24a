#include "table.h"

#include <string.h>

static table_body *body_of(cell *table) {
  return (table_body *)table->fields;
}

/* The bucket that leads to the key's entry, or else the empty one that would. */
static uint8_t *bucket_for(table_body *body, const void *key) {
  size_t place = (uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS);
  while (body->buckets[place] != 0 && body->entries[body->buckets[place] - 1].key != key)
    place = (place + 1) % BUCKETS;
  return &body->buckets[place];
}

void *table_get(cell *table, const void *key) {
  uint8_t place = *bucket_for(body_of(table), key);
  return place != 0 ? body_of(table)->entries[place - 1].value : NULL;
}

static bool add(cell *table, table_entry entry) {
  uint32_t count = table->length / 2;
  if (count == TABLE_ENTRIES)
    return false;
  *bucket_for(body_of(table), entry.key) = (uint8_t)(count + 1);
  body_of(table)->entries[count] = entry;
  table->length += 2;
  return true;
}

static void erase(cell *table, table_entry *entry) {
  table->length -= 2;
  *entry = body_of(table)->entries[table->length / 2];
  table_rehash(table);
}

bool table_set(cell *table, void *key, void *value) {
  uint8_t place = *bucket_for(body_of(table), key);
  if (place == 0)
    return !value || add(table, (table_entry){key, value});
  table_entry *entry = &body_of(table)->entries[place - 1];
  if (value)
    entry->value = value;
  else
    erase(table, entry);
  return true;
}

void table_rehash(cell *table) {
  table_body *body = body_of(table);
  memset(body->buckets, 0, sizeof body->buckets);
  for (uint32_t i = 0; i < table->length / 2; i++)
    *bucket_for(body, body->entries[i].key) = (uint8_t)(i + 1);
}
