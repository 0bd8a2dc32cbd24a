#include "weak.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(marking->arena->host, name)

void weak_shade_contents(marker *marking, object *container, word weakness) {
  void **elements = object_records(container);
  uint32_t strong_count = weakness & WEAK_VALUES ? 0 : element_count(container);
  for (uint32_t i = 0; i < strong_count; i++)
    marker_shade(marking, elements[i]);
  for (entry *each = tail_of(container)->entries; each; each = each->next) {
    if (!(weakness & WEAK_KEYS))
      marker_shade(marking, each->key);
    if (weakness == 0 || (weakness == WEAK_KEYS && FAULT("ephemeron-value-is-strong")))
      marker_shade(marking, each->value);
  }
}

void weak_shade_ephemerons(marker *marking, const container_set *all) {
  for (object *table = all->first; table; table = tail_of(table)->next) {
    if (marker_is_white(marking, table) || tail_of(table)->weakness != WEAK_KEYS)
      continue;
    for (entry *each = tail_of(table)->entries; each; each = each->next)
      if (!marker_is_white(marking, each->key))
        marker_shade(marking, each->value);
  }
}

static void clear_elements(marker *marking, object *container) {
  void **elements = object_records(container);
  for (uint32_t i = 0; i < element_count(container); i++) {
    if (marker_is_white(marking, elements[i])) {
      elements[i] = NULL;
      GH_CLEAR(marking->arena->host, container,
               container->type->role == WEAK_REFERENCE ? GH_EDGE : GH_FIELD, i);
    }
  }
}

static void clear_entries(marker *marking, container_set *all, object *container, word side) {
  for (entry **link = &tail_of(container)->entries; *link;) {
    if (marker_is_white(marking, side == WEAK_KEYS ? (*link)->key : (*link)->value)) {
      GH_CLEAR_ENTRY(marking->arena->host, container, (*link)->key);
      containers_remove_entry(all, link);
      if (FAULT("clearing-stops-at-first-entry"))
        return;
    } else {
      link = &(*link)->next;
    }
  }
}

void weak_clear(marker *marking, container_set *all, word side) {
  for (object *container = all->first; container; container = tail_of(container)->next) {
    if (marker_is_white(marking, container) || !(tail_of(container)->weakness & side))
      continue;
    if (side == WEAK_VALUES)
      clear_elements(marking, container);
    clear_entries(marking, all, container, side);
  }
}

void weak_forget_dead(marker *marking, container_set *all) {
  for (object **link = &all->first; *link;) {
    container_tail *tail = tail_of(*link);
    if (marker_is_white(marking, *link) &&
        !(FAULT("empty-container-stays-listed") && !tail->entries)) {
      while (tail->entries && !FAULT("dead-table-keeps-entries"))
        containers_remove_entry(all, &tail->entries);
      *link = tail->next;
    } else {
      link = &tail->next;
    }
  }
}
