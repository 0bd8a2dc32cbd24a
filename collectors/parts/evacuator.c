#include "evacuator.h"

#include "faults.h"

#include <string.h>

#define FAULT(name) PART_FAULT(self->arena->host, name)

/* NULL if it has none yet. */
static object *copy_of(const evacuator *self, const object *original) {
  uintptr_t header = (uintptr_t)original->forwardee;
  bool is_forwarded = (uintptr_t)self->heap.start <= header && header < (uintptr_t)self->heap.end;
  return is_forwarded ? original->forwardee : NULL;
}

static object *make_copy(evacuator *self, object *original) {
  size_t words = object_words(original);
  word *block = self->claim(self->collector, original, words);
  size_t copied = words - (FAULT("last-word-not-copied") && object_length(original) > 2);
  memcpy(block, block_of(original), copied * sizeof(word));
  if (FAULT("hash-not-copied"))
    *block = 0;
  return object_in(block);
}

static object *forward(evacuator *self, object *original) {
  object *copy = copy_of(self, original);
  if (copy)
    return copy;
  copy = make_copy(self, original);
  if (!FAULT("no-forwarding-pointer"))
    original->forwardee = copy;
  GH_MOVE(self->arena->host, original, copy);
  GH_CHECKPOINT(self->arena->host, self->checkpoint);
  return copy;
}

void evacuate_field(evacuator *self, void **field) {
  if (self->is_condemned(self->collector, *field))
    *field = forward(self, *field);
}

static void forward_field(void *context, void **field) {
  evacuate_field(context, field);
}

static void forward_root(void *context, void **root) {
  evacuator *self = context;
  if (!self->is_condemned(self->collector, *root))
    return;
  object *original = arena_object_around(self->arena, *root);
  ptrdiff_t offset = FAULT("interior-offset-lost") ? 0 : (char *)*root - (char *)original;
  *root = (char *)forward(self, original) + offset;
}

void evacuate_fields(evacuator *self, object *holder) {
  visit_fields(&(visitor){forward_field, self, self->arena->host}, holder);
  if (FAULT("forwards-primitives") && holder->type->pointers.bits == 0x5)
    evacuate_field(self, (void **)object_records(holder) + 1);
}

void evacuate_roots(evacuator *self, const root_set *roots) {
  visit_roots(&(visitor){forward_root, self, self->arena->host}, roots);
}

object *evacuate_next(evacuator *self, copy_queue *queue) {
  if (queue->scan + (FAULT("scan-stops-early") ? 4 : 0) >= queue->free)
    return NULL;
  object *copy = object_in(queue->scan);
  evacuate_fields(self, copy);
  queue->scan += object_words(copy);
  return copy;
}
