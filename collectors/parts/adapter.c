#include "adapter.h"

#include <string.h>

/* An object's hash is its identity in both halves of the word. */
#define HASH_FACTOR UINT64_C(0x100000001)

void adapter_open(adapter *self, gh_host *host, const arena *heap) {
  variables_open(&self->variables, host);
  self->types = lend_descriptors(host);
  self->arena = heap;
}

void **adapter_root(void *heap, gh_slot slot) {
  return ((adapter *)heap)->variables.addresses[slot];
}

/* A record of less than a word is one field, and any other has a field in each word. */
static size_t field_bytes(const object *holder) {
  return holder->type->record_bytes < sizeof(word) ? holder->type->record_bytes : sizeof(word);
}

static void *field(object *holder, uint32_t index) {
  return (char *)object_records(holder) + index * field_bytes(holder);
}

void **adapter_field(void *heap, gh_place place) {
  return field(*adapter_root(heap, place.slot), place.index);
}

bool adapter_adopt(adapter *self, gh_slot target, object *fresh, gh_node identity) {
  if (!fresh)
    return false;
  *object_hash(fresh) += identity * HASH_FACTOR; /* adding lets the spec see that it was zero */
  *adapter_root(self, target) = fresh;
  return true;
}

void adapter_load(void *heap, gh_slot target, gh_place place) {
  *adapter_root(heap, target) = *adapter_field(heap, place);
}

void adapter_store(void *heap, gh_place place, gh_slot source) {
  *adapter_field(heap, place) = *adapter_root(heap, source);
}

void adapter_store_data(void *heap, gh_place place, uint64_t data) {
  void **slot = adapter_root(heap, place.slot);
  if (place.access == GH_ROOT)
    *slot = (void *)data;
  else
    memcpy(field(*slot, place.index), &data, field_bytes(*slot));
}

void adapter_copy(void *heap, gh_slot target, gh_slot source) {
  *adapter_root(heap, target) = *adapter_root(heap, source);
}

void adapter_offset(void *heap, gh_slot target, gh_slot source, int64_t bytes) {
  *adapter_root(heap, target) = (char *)*adapter_root(heap, source) + bytes;
}

/* These lie as close to the heap as they can: the even ones go down from just past an object that
 * ends where the heap starts, and the odd ones go up from the header of one that starts at
 * its end. */
uintptr_t adapter_outside(void *heap, gh_slot target, uint32_t number) {
  const arena *inside = ((adapter *)heap)->arena;
  uintptr_t distance = number / 2 * sizeof(word);
  uintptr_t pointer = number % 2 == 0 ? (uintptr_t)inside->start - distance
                                      : (uintptr_t)inside->end + sizeof(word) + distance;
  *adapter_root(heap, target) = (void *)pointer;
  return pointer;
}

void adapter_push(void *heap, uint32_t set, uint32_t site) {
  (void)set;
  variables_push(&((adapter *)heap)->variables, site);
}

void adapter_pop(void *heap, uint32_t set) {
  (void)set;
  variables_pop(&((adapter *)heap)->variables);
}

gh_view adapter_peek_root(void *heap, gh_slot slot) {
  return (gh_view){.address = (uintptr_t)*adapter_root(heap, slot)};
}

gh_view adapter_peek_field(void *heap, gh_view holder, gh_access access, uint32_t index) {
  (void)heap, (void)access;
  object *seen = (object *)holder.address;
  gh_view view = {0};
  memcpy(&view.address, field(seen, index), field_bytes(seen));
  return view;
}

gh_node adapter_peek_identity(void *heap, gh_view holder) {
  (void)heap;
  return (gh_node)(*object_hash((object *)holder.address) / HASH_FACTOR);
}
