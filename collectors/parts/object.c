#include "object.h"

#include "faults.h"

#include <string.h>

/* How every object starts that is not fixed. Only an array has the extents. */
typedef struct sequence {
  object header;
  uint32_t length;
  uint32_t extents[];
} sequence;

#define TOO_LONG ((uint64_t)UINT32_MAX + 1)

static size_t words_for(size_t bytes) {
  return (bytes + sizeof(word) - 1) / sizeof(word);
}

static uint32_t stored_extents(const descriptor *type) {
  return type->rank > 1 ? type->rank : 0;
}

/* Counted from the header. */
static size_t records_offset(const descriptor *type) {
  if (type->rank == 0)
    return sizeof(object);
  size_t offset = offsetof(sequence, extents) + stored_extents(type) * sizeof(uint32_t);
  return type->is_string ? offset : words_for(offset) * sizeof(word);
}

static size_t block_words(const descriptor *type, uint64_t length) {
  return 1 + words_for(records_offset(type) + (length + type->is_string) * type->record_bytes);
}

static uint64_t length_of(const descriptor *type, const uint32_t *extents) {
  uint64_t length = 1;
  for (uint32_t i = 0; i < type->rank; i++) {
    length *= extents[i];
    length = length < TOO_LONG ? length : TOO_LONG;
  }
  return length;
}

size_t words_needed(const descriptor *type, const uint32_t *extents) {
  uint64_t length = length_of(type, extents);
  return length == TOO_LONG ? SIZE_MAX : block_words(type, length);
}

object *object_create(word *block, const descriptor *type, const uint32_t *extents, gh_host *host) {
  uint64_t length = length_of(type, extents);
  size_t words = block_words(type, length);
  if (PART_FAULT(host, "dirty-fields") && type->rank == 0)
    words = 1;
  if (PART_FAULT(host, "dirty-padding") && length == 0)
    words = 1;
  memset(block, 0, words * sizeof(word));
  object *fresh = object_in(block);
  fresh->type = type;
  if (type->rank > 0) {
    ((sequence *)fresh)->length = (uint32_t)length;
    memcpy(((sequence *)fresh)->extents, extents, stored_extents(type) * sizeof *extents);
  }
  return fresh;
}

size_t object_words(const object *self) {
  return block_words(self->type, object_length(self));
}

uint32_t object_length(const object *self) {
  return self->type->rank == 0 ? 1 : ((const sequence *)self)->length;
}

void *object_records(object *self) {
  return (char *)self + records_offset(self->type);
}

void visit_fields(const visitor *self, object *holder) {
  const descriptor *type = holder->type;
  if (type->pointers.bits == 0)
    return;
  uint32_t length = object_length(holder);
  if (PART_FAULT(self->host, "skips-last-element") && length > 2)
    length--;
  if (PART_FAULT(self->host, "length-is-first-extent") && type->rank > 1)
    length = ((sequence *)holder)->extents[0];
  void **record = object_records(holder);
  for (; length > 0; length--, record += type->record_bytes / sizeof(word))
    visit_record(self, record, type->pointers);
}
