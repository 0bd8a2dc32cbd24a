#include "containers.h"

static void push(entry **link, entry *added) {
  *added = (entry){.next = *link};
  *link = added;
}

static entry *pop(entry **link) {
  entry *taken = *link;
  *link = taken->next;
  return taken;
}

void containers_create(container_set *self, entry *pool, size_t count) {
  *self = (container_set){0};
  while (count > 0)
    push(&self->spare, &pool[--count]);
}

void containers_add(container_set *self, object *fresh, unsigned weakness) {
  *tail_of(fresh) = (container_tail){.next = self->first, .weakness = weakness};
  self->first = fresh;
}

entry **entry_link(object *container, const void *key) {
  entry **link = &tail_of(container)->entries;
  while (*link && (*link)->key != key)
    link = &(*link)->next;
  return link;
}

entry *containers_add_entry(container_set *self, entry **link) {
  push(link, pop(&self->spare));
  return *link;
}

void containers_remove_entry(container_set *self, entry **link) {
  push(&self->spare, pop(link));
}
