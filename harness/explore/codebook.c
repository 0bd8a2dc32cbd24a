/* A piece of a small heap takes few values, so each value gets a code, and a key is made of the
 * codes. Whenever a piece outgrows its bits it is given the next unused bit of the key, which is
 * zero in all the keys so far. So old keys stay right, and a piece that never changes costs
 * nothing.
 *
 * Values are numbered in the order of the glossary. It holds how they differ from those of a fresh
 * heap, since a piece may also hold the address of its own process's host. */
#include "codebook.h"

#include "../system/linux.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 1 << 20, LIMB_BITS = 32, MOST_BITS = WIDEST_KEY * LIMB_BITS };

struct glossary {
  atomic_flag busy;
  atomic_size_t count;
  gh_revision items[MOST_VALUES];
};

typedef uint32_t block __attribute__((vector_size(16), may_alias));
enum { BLOCK_LIMBS = sizeof(block) / sizeof(uint32_t) };

typedef struct entry {
  gh_piece value;
  uint32_t piece;
  uint32_t code;
  uint32_t next; /* in its bucket, plus one */
} entry;

typedef struct page {
  GH_VECTOR(uint32_t) entries; /* by code */
  uint32_t code;               /* in the present state */
  uint32_t entry;
} page;

typedef struct bit_meaning {
  uint32_t piece;
  uint32_t weight;
} bit_meaning;

struct codebook {
  glossary *shared;
  size_t learnt;
  size_t piece_count;
  page *pages;              /* by piece */
  GH_VECTOR(entry) entries; /* those of a fresh heap come first */
  uint32_t *buckets;
  unsigned bucket_bits;
  bit_meaning bits[MOST_BITS];
  uint32_t bit_count;
  size_t blocks;          /* in a key */
  GH_VECTOR(block) masks; /* by entry: its bits of a key */
  block present[WIDEST_KEY / BLOCK_LIMBS];
  block encoded[WIDEST_KEY / BLOCK_LIMBS];
  gh_revision decoded[MOST_BITS];
};

glossary *glossary_create(void) {
  glossary *self = share_memory(sizeof *self);
  glossary_recover(self);
  return self;
}

void glossary_free(glossary *self) {
  unshare_memory(self, sizeof *self);
}

void glossary_recover(glossary *self) {
  atomic_flag_clear(&self->busy);
}

static uint32_t *bucket_of(const codebook *self, uint32_t piece, gh_piece value) {
  uint64_t hash = (value.low + ((uint64_t)piece << 48)) * UINT64_C(0x9e3779b97f4a7c15) +
                  (value.high ^ value.high >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return &self->buckets[hash >> (64 - self->bucket_bits)];
}

/* Its number plus one, or zero. */
static uint32_t find(const codebook *self, const gh_revision *wanted) {
  uint32_t place = *bucket_of(self, wanted->piece, wanted->value);
  while (place != 0) {
    const entry *known = &self->entries.items[place - 1];
    if (((known->value.low ^ wanted->value.low) | (known->value.high ^ wanted->value.high) |
         (known->piece ^ wanted->piece)) == 0)
      break;
    place = known->next;
  }
  return place;
}

static void file_entry(codebook *self, size_t number) {
  entry *filed = &self->entries.items[number];
  uint32_t *bucket = bucket_of(self, filed->piece, filed->value);
  filed->next = *bucket;
  *bucket = (uint32_t)number + 1;
  GH_RESERVE(self->masks, (number + 1) * self->blocks);
  uint32_t *mask =
      memset(&self->masks.items[number * self->blocks], 0, self->blocks * sizeof(block));
  for (uint32_t bit = 0; filed->code != 0 && bit < self->bit_count; bit++)
    if (self->bits[bit].piece == filed->piece && self->bits[bit].weight & filed->code)
      mask[bit / LIMB_BITS] |= UINT32_C(1) << bit % LIMB_BITS;
}

static void file_all(codebook *self) {
  while (((size_t)1 << self->bucket_bits) < 8 * self->entries.count)
    self->bucket_bits++;
  free(self->buckets);
  self->buckets = gh_allocate((size_t)1 << self->bucket_bits, sizeof *self->buckets);
  self->blocks = self->bit_count / (BLOCK_LIMBS * LIMB_BITS) + 1;
  for (size_t number = 0; number < self->entries.count; number++)
    file_entry(self, number);
}

static void add_entry(codebook *self, uint32_t piece, gh_piece value) {
  page *own = &self->pages[piece];
  uint32_t code = (uint32_t)own->entries.count;
  if (code != 0 && (code & (code - 1)) == 0)
    self->bits[self->bit_count++] = (bit_meaning){piece, code};
  GH_PUSH(own->entries, (uint32_t)self->entries.count);
  GH_PUSH(self->entries, (entry){value, piece, code});
}

codebook *codebook_create(glossary *shared, const gh_piece *pieces, size_t count) {
  codebook *self = gh_allocate(1, sizeof *self);
  self->shared = shared;
  self->piece_count = count;
  self->pages = gh_allocate(count, sizeof *self->pages);
  for (uint32_t piece = 0; piece < count; piece++) {
    add_entry(self, piece, pieces[piece]);
    self->pages[piece].entry = piece;
  }
  file_all(self);
  return self;
}

void codebook_free(codebook *self) {
  for (size_t piece = 0; piece < self->piece_count; piece++)
    free(self->pages[piece].entries.items);
  free(self->pages);
  free(self->entries.items);
  free(self->buckets);
  free(self->masks.items);
  free(self);
}

/* It is its own inverse. */
static gh_piece against_fresh(const codebook *self, const gh_revision *revision) {
  gh_piece fresh = self->entries.items[revision->piece].value;
  return (gh_piece){revision->value.low ^ fresh.low, revision->value.high ^ fresh.high};
}

static void catch_up(codebook *self) {
  while (self->learnt < atomic_load(&self->shared->count)) {
    const gh_revision *news = &self->shared->items[self->learnt++];
    add_entry(self, news->piece, against_fresh(self, news));
    if (4 * self->entries.count > (size_t)1 << self->bucket_bits ||
        self->bit_count == self->blocks * BLOCK_LIMBS * LIMB_BITS)
      file_all(self);
    else
      file_entry(self, self->entries.count - 1);
  }
}

static __attribute__((cold, noinline)) bool coin(codebook *self, const gh_revision *unknown) {
  glossary *shared = self->shared;
  while (atomic_flag_test_and_set(&shared->busy))
    sched_yield();
  catch_up(self);
  if (!find(self, unknown) && self->learnt < MOST_VALUES && self->bit_count < MOST_BITS - 1) {
    shared->items[self->learnt] = (gh_revision){against_fresh(self, unknown), unknown->piece};
    atomic_store(&shared->count, self->learnt + 1);
  }
  atomic_flag_clear(&shared->busy);
  catch_up(self);
  return find(self, unknown) != 0;
}

static uint32_t width_of(const codebook *self) {
  return (self->bit_count + LIMB_BITS - 1) / LIMB_BITS;
}

gh_revisions decode(codebook *self, state_key state) {
  uint32_t *present = (uint32_t *)self->present;
  gh_revisions changed = {self->decoded, 0};
  catch_up(self);
  for (uint32_t limb = 0; limb < width_of(self); limb++) {
    for (uint32_t left = present[limb] ^ limb_of(state, limb); left != 0; left &= left - 1) {
      bit_meaning bit = self->bits[limb * LIMB_BITS + (uint32_t)__builtin_ctz(left)];
      self->pages[bit.piece].code ^= bit.weight;
      changed.items[changed.count++].piece = bit.piece;
    }
    present[limb] = limb_of(state, limb);
  }
  GH_EACH (revision, changed) {
    page *own = &self->pages[revision->piece];
    own->entry = own->entries.items[own->code];
    revision->value = self->entries.items[own->entry].value;
  }
  return changed;
}

/* Returns a revision that has no code yet, or NULL once it is done. */
static const gh_revision *try_to_encode(codebook *self, gh_revisions revisions) {
  for (size_t i = 0; i < self->blocks; i++) {
    block limbs = self->present[i];
    GH_EACH (revision, revisions) {
      uint32_t place = find(self, revision);
      if (place == 0)
        return revision;
      limbs ^= self->masks.items[(place - 1) * self->blocks + i] ^
               self->masks.items[self->pages[revision->piece].entry * self->blocks + i];
    }
    self->encoded[i] = limbs;
  }
  return NULL;
}

state_key encode(codebook *self, gh_revisions revisions) {
  for (const gh_revision *unknown; (unknown = try_to_encode(self, revisions));)
    if (!coin(self, unknown))
      return (state_key){0};
  return (state_key){(const uint32_t *)self->encoded, width_of(self)};
}
