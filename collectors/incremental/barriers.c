/* Marking loses a white object only if the program does both of these:
 *
 *     1. It stores a pointer to the object in a black one, which will not be scanned again.
 *     2. It destroys every path that leads to the object from a gray one.
 *
 * The insertion barrier (Dijkstra's) prevents the first by shading the object, and the retreating
 * barrier (Steele's) by making the holder gray again. Either way, black never points to white.
 *
 * The snapshot barrier (Yuasa's) prevents the second by shading whatever is overwritten. Black may
 * then point to white, but all that was reachable when marking began is marked in the end. */
#include "barriers.h"

#include "ghost.h"

#include <string.h>

static bool is_active(const incremental *self) {
  return self->phase == MARKING || (self->phase == SWEEPING && FAULT(BARRIER_ON_WHILE_SWEEPING));
}

static bool is_black_to_white(const incremental *self, object *holder, void *value) {
  return color_of(&self->arena, holder) == BLACK && marker_is_white(&self->marker, value);
}

static void retreat(incremental *self, object *holder) {
  set_color(&self->arena, holder, GRAY);
  if (!FAULT(RETREAT_NOT_QUEUED))
    gray_set_add(&self->marker.gray, (uintptr_t)holder);
}

static void write_barrier(incremental *self, object *holder, void *overwritten, void *value) {
  if (!is_active(self))
    return;
  switch (self->policy.barrier) {
  case INSERTION:
    if (is_black_to_white(self, holder, value) && !FAULT(NO_INSERTION_BARRIER))
      marker_shade(&self->marker, value);
    break;
  case RETREATING:
    if (is_black_to_white(self, holder, value) && !FAULT(NO_RETREATING_BARRIER))
      retreat(self, holder);
    break;
  case SNAPSHOT:
    marker_shade(&self->marker, FAULT(SNAPSHOT_SHADES_NEW_VALUE) ? value : overwritten);
    break;
  }
}

/* An object that only weak pointers lead to is not in the snapshot, until the program reads one.
 * With the other barriers, the last scan of the roots finds it. */
void *incremental_read(incremental *self, object *holder, void *const *slot) {
  bool is_weak = is_container(holder) && tail_of(holder)->weakness != 0;
  if (is_weak && self->phase == MARKING && self->policy.barrier == SNAPSHOT &&
      !FAULT(WEAK_READ_HAS_NO_BARRIER))
    marker_shade(&self->marker, *slot);
  return *slot;
}

void incremental_write(incremental *self, object *holder, void **slot, void *value) {
  write_barrier(self, holder, *slot, value);
  *slot = value;
}

void incremental_write_many(incremental *self, object *holder, void **slots, void *const *values,
                            size_t count) {
  for (size_t i = 0; i < count && !FAULT(BULK_COPY_HAS_NO_BARRIER); i++)
    write_barrier(self, holder, slots[i], values[i]);
  memmove(slots, values, count * sizeof *slots);
}

void *incremental_look_up(incremental *self, object *container, const object *key) {
  entry *found = *entry_link(container, key);
  return found ? incremental_read(self, container, &found->value) : NULL;
}

static const entry *entry_at(object *container, size_t number) {
  const entry *found = tail_of(container)->entries;
  for (; found && number > 0; number--)
    found = found->next;
  return found;
}

/* The cursor follows the latest iteration, so that it does not walk the list again for each key. */
object *incremental_key_at(incremental *self, object *container, size_t number) {
  bool continues = self->cursor.container == container && self->cursor.visited == number;
  const entry *found = continues ? self->cursor.last->next : entry_at(container, number);
  if (!found)
    return NULL;
  if (continues || number == 0)
    self->cursor = (entry_cursor){container, found, number + 1};
  return incremental_read(self, container, &found->key);
}

/* A collection may remove entries, so the link is looked for only afterwards. */
static bool add_entry(incremental *self, object *container, object *key, void *value) {
  entry **stale = FAULT(LINK_KEPT_ACROSS_COLLECTION) ? entry_link(container, key) : NULL;
  if (!incremental_find_spare_entry(self))
    return false;
  entry *added =
      containers_add_entry(&self->containers, stale ? stale : entry_link(container, key));
  self->cursor = (entry_cursor){0};
  incremental_write(self, container, &added->key, key);
  incremental_write(self, container, &added->value, value);
  return true;
}

static void delete_entry(incremental *self, object *container, entry **link) {
  write_barrier(self, container, (*link)->key, NULL);
  write_barrier(self, container, (*link)->value, NULL);
  containers_remove_entry(&self->containers, link);
  self->cursor = (entry_cursor){0};
}

bool incremental_put(incremental *self, object *container, object *key, void *value) {
  entry **link = entry_link(container, key);
  if (!*link)
    return !value || add_entry(self, container, key, value);
  if (value)
    incremental_write(self, container, &(*link)->value, value);
  else
    delete_entry(self, container, link);
  return true;
}

/* Making pointers strong is like storing them, and making them weak is like overwriting them. To
 * keep all that they lead to for this cycle suits every barrier. */
void incremental_set_weakness(incremental *self, object *container, unsigned weakness) {
  if (self->phase == MARKING && !FAULT(WEAKENING_HAS_NO_BARRIER))
    weak_shade_contents(&self->marker, container, 0);
  tail_of(container)->weakness = weakness;
}
