#include "arena.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

/* Where a word's tag is, with the table seen as one long row of bits. */
static size_t bit_of(const arena *self, const word *at) {
  return (size_t)(at - self->start) * self->tag_bits;
}

static word *word_of(const arena *self, size_t bit) {
  return self->start + bit / self->tag_bits;
}

/* `count` is from 1 to 64. */
static word low_bits(size_t count) {
  return UINT64_MAX >> (64 - count);
}

static size_t next_table_word(size_t bit) {
  return (bit | 63) + 1;
}

bool arena_holds(const arena *self, const void *pointer) {
  return (uintptr_t)pointer > (uintptr_t)self->start - FAULT("heap-start-is-inside") &&
         (uintptr_t)pointer <= (uintptr_t)self->end - FAULT("heap-end-is-outside");
}

unsigned arena_tag(const arena *self, const word *block) {
  size_t bit = bit_of(self, block);
  return (unsigned)(self->tags[bit / 64] >> bit % 64 & low_bits(self->tag_bits));
}

void arena_set_tag(arena *self, const word *block, unsigned tag) {
  size_t bit = bit_of(self, block);
  self->tags[bit / 64] &= ~(low_bits(self->tag_bits) << bit % 64);
  self->tags[bit / 64] |= (word)tag << bit % 64;
}

void arena_clear_tags(arena *self, const word *from, const word *limit) {
  size_t end = bit_of(self, limit);
  for (size_t bit = bit_of(self, from); bit < end; bit = next_table_word(bit))
    self->tags[bit / 64] &= ~(low_bits(end - bit < 64 ? end - bit : 64) << bit % 64);
}

word *arena_next_block(const arena *self, const word *from, word *limit) {
  size_t end = bit_of(self, limit);
  for (size_t bit = bit_of(self, from); bit < end; bit = next_table_word(bit)) {
    word tags = self->tags[bit / 64] >> bit % 64;
    if (tags != 0)
      return word_of(self, bit + (size_t)__builtin_ctzll(tags));
  }
  return limit;
}

word *arena_previous_block(const arena *self, const word *from, const word *limit) {
  size_t least = bit_of(self, limit);
  for (size_t end = bit_of(self, from); end > least; end = (end - 1) / 64 * 64) {
    size_t index = (end - 1) / 64;
    word tags = self->tags[index] & low_bits(end - index * 64);
    if (tags != 0)
      return word_of(self, index * 64 + 63 - (size_t)__builtin_clzll(tags));
  }
  return NULL;
}

/* One word below the pointer is always inside the object's block. */
object *arena_object_around(const arena *self, const void *pointer) {
  size_t words = ((uintptr_t)pointer - (uintptr_t)self->start) / sizeof(word);
  const word *above = self->start + words + FAULT("past-end-is-next-object");
  return object_in(arena_previous_block(self, above, self->start));
}
