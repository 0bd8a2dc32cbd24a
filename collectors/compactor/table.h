/* A small map from objects to objects. Its fields are its entries, each a key and then a value.
 * They are found through buckets, by a hash of the key's address, so a table must be rehashed when
 * its keys move. That needs no memory. */
#ifndef COMPACTOR_TABLE_H
#define COMPACTOR_TABLE_H

#include "cell.h"

enum { TABLE_ENTRIES = 6, BUCKET_BITS = 3, BUCKETS = 1 << BUCKET_BITS };

typedef struct table_entry {
  void *key; /* a reference with no offset */
  void *value;
} table_entry;

typedef struct table_body {
  table_entry entries[TABLE_ENTRIES];
  uint8_t buckets[BUCKETS]; /* each is an entry's place, from 1, or else 0 */
} table_body;

/* NULL if the key is absent. */
void *table_get(cell *table, const void *key);

/* A null value deletes the entry, and the last one takes its place. False if the table is full. */
bool table_set(cell *table, void *key, void *value);

void table_rehash(cell *table);

#endif
