/* Objects that can be weak. A container is a vector of pointers, its elements, that can also map
 * objects to objects. Its last records are not elements, but a `container_tail`. Its entries are a
 * list of cells from a pool outside the heap, so a look-up takes time in proportion to their
 * number. Nothing here has a barrier. */
#ifndef COLLECTORS_CONTAINERS_H
#define COLLECTORS_CONTAINERS_H

#include "object.h"

/* Weak values take in the elements. The value under a weak key lives only as long as the key. */
enum { WEAK_KEYS = 1 << 0, WEAK_VALUES = 1 << 1 };

typedef struct entry entry;
struct entry {
  entry *next;
  void *key;   /* a reference */
  void *value; /* whatever a field can hold, but not null */
};

typedef struct container_tail {
  object *next; /* in the list of all containers */
  entry *entries;
  word weakness;
} container_tail;

enum { TAIL_RECORDS = sizeof(container_tail) / sizeof(word) };

typedef struct container_set {
  object *first;
  entry *spare;
} container_set;

static inline bool is_container(const object *target) {
  return target->type->role != PLAIN;
}

static inline uint32_t element_count(const object *container) {
  return object_length(container) - TAIL_RECORDS;
}

static inline container_tail *tail_of(object *container) {
  return (container_tail *)((void **)object_records(container) + element_count(container));
}

void containers_create(container_set *self, entry *pool, size_t count);
void containers_add(container_set *self, object *fresh, unsigned weakness);

/* The link that leads to the entry under this key, or else the null one that ends the list. */
entry **entry_link(object *container, const void *key);

/* Puts an empty entry at a link. There must be a spare one. */
entry *containers_add_entry(container_set *self, entry **link);
void containers_remove_entry(container_set *self, entry **link);

#endif
