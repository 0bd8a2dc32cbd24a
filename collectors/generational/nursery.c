#include "nursery.h"

#include "ghost.h"

#define FAULT(name) GH_FAULT(self->arena->host, name)

static word *first_space(const nursery *self) {
  return self->arena->end - 2 * self->space_words;
}

static void use_space(nursery *self, word *space) {
  self->space = self->queue.scan = self->queue.free = space;
}

void nursery_create(nursery *self, arena *heap, size_t space_words, uint8_t *ages) {
  *self = (nursery){.arena = heap, .space_words = space_words};
  self->ages = ages;
  use_space(self, first_space(self));
}

/* A pointer just past an object belongs to it, and a pointer to a block's first word does not. */
static bool leads_into(const word *start, const word *end, const void *pointer) {
  return (uintptr_t)start < (uintptr_t)pointer && (uintptr_t)pointer <= (uintptr_t)end;
}

bool nursery_holds(const nursery *self, const void *pointer) {
  return leads_into(self->space, self->queue.free, pointer);
}

bool nursery_has_condemned(const nursery *self, const void *pointer) {
  return leads_into(self->condemned.start, self->condemned.end - FAULT(LAST_WORD_NOT_CONDEMNED),
                    pointer);
}

bool nursery_is_empty(const nursery *self) {
  return self->queue.free == self->space;
}

bool nursery_has_room(const nursery *self, size_t words) {
  return words + FAULT(NURSERY_REFUSES_EXACT_FIT) <=
         self->space_words - (size_t)(self->queue.free - self->space);
}

word *nursery_take(nursery *self, size_t words, unsigned age) {
  word *block = self->queue.free;
  self->queue.free += words;
  arena_set_tag(self->arena, block, WHITE);
  if (!(FAULT(NEWBORN_INHERITS_AGE) && age == 0))
    self->ages[block - first_space(self)] = (uint8_t)age;
  return block;
}

unsigned nursery_age_of(const nursery *self, object *young) {
  return self->ages[block_of(young) - first_space(self)];
}

void nursery_flip(nursery *self) {
  word *first = first_space(self);
  self->condemned = (chunk){self->space, self->queue.free};
  use_space(self, self->space == first ? first + self->space_words : first);
}

void nursery_release(nursery *self) {
  arena_clear_tags(self->arena, self->condemned.start, self->condemned.end);
  self->condemned.end = self->condemned.start;
}
