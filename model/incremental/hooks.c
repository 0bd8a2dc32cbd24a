/* Notes where a plugin's store hooks point, and tests that they miss nothing. A store that they
 * miss leaves a word that differs from the mirror outside every stretch. That is looked for
 * wherever the evidence is about to be lost: under the next store, and everywhere before the hooks
 * are given up for this callback, the mirror is renewed or the trace ends. */
#include "journal.h"

#include <string.h>

enum { MOST_STRETCHES = 1 << 10, ZONE_BITS = 20 };

/* Compilers leave direct stores to globals without a hook, so variables are always compared. */
void gh_compare_where_hooks_point(gh_journal *self) {
  for (uint64_t left = self->variables; left != 0; left &= left - 1) {
    size_t memory = (size_t)__builtin_ctzll(left);
    if (gh_skip_to_change(self, &(gh_stretch){memory, 0, self->state->memories[memory].size}))
      GH_PUSH(self->words, (gh_change){memory, 0});
  }
  GH_EACH (stretch, self->stretches)
    gh_compare_with_mirror(self, *stretch);
}

/* Where a noted stretch that has this word ends, or zero if none does. */
static size_t end_of_stretch_at(const gh_journal *self, size_t memory, size_t offset) {
  GH_EACH (stretch, self->stretches)
    if (stretch->memory == memory && stretch->offset <= offset && offset < stretch->end)
      return stretch->end;
  return 0;
}

static void test_stretch(gh_journal *self, gh_stretch rest) {
  while (!self->blind && gh_skip_to_change(self, &rest)) {
    rest.offset = end_of_stretch_at(self, rest.memory, rest.offset);
    self->blind = rest.offset == 0;
  }
}

void gh_test_hooks(gh_journal *self) {
  for (uint64_t left = gh_is_hooked(self) ? self->ranges : 0; left != 0; left &= left - 1) {
    size_t memory = (size_t)__builtin_ctzll(left);
    test_stretch(self, (gh_stretch){memory, 0, self->state->memories[memory].size});
  }
}

static bool overlaps(const gh_memory *memory, uintptr_t address, size_t bytes) {
  return address + bytes - 1 - memory->start < memory->size + bytes - 1;
}

static __attribute__((noinline)) uint64_t find_memories(const gh_state *state, uintptr_t address,
                                                        size_t bytes) {
  uint64_t found = 0;
  for (size_t memory = 0; memory < state->memory_count; memory++)
    found |= (uint64_t)overlaps(&state->memories[memory], address, bytes) << memory;
  return found;
}

/* A bit for each memory that a store may touch. */
static uint64_t memories_near(gh_journal *self, uintptr_t address, size_t bytes) {
  uintptr_t number = address >> ZONE_BITS;
  if ((address + bytes - 1) >> ZONE_BITS != number)
    return find_memories(self->state, address, bytes);
  gh_zone *zone = &self->zones[gh_hash_in(0, number) >> 32 & (GH_ZONES - 1)];
  if (zone->number != number)
    *zone = (gh_zone){number, find_memories(self->state, number << ZONE_BITS, 1 << ZONE_BITS)};
  return zone->memories;
}

static inline void note_stretches(gh_journal *self, uint64_t memories, uintptr_t address,
                                  size_t bytes) {
  for (; memories != 0; memories &= memories - 1) {
    size_t memory = (size_t)__builtin_ctzll(memories);
    const gh_memory *range = &self->state->memories[memory];
    if (!overlaps(range, address, bytes))
      continue;
    size_t first = GH_MAX(address, range->start) - range->start;
    size_t end = address + bytes - range->start;

    if (range->size <= GH_WORD)
      continue;
    gh_stretch words = {memory, first / GH_WORD * GH_WORD,
                        GH_MIN((end + GH_WORD - 1) / GH_WORD * GH_WORD, range->size)};
    test_stretch(self, words);
    GH_PUSH(self->stretches, words);
  }
}

static void before_store(uintptr_t address, size_t bytes, void *context) {
  gh_journal *self = context;
  if (self->stretches.count < MOST_STRETCHES) {
    note_stretches(self, memories_near(self, address, bytes), address, bytes);
    return;
  }
  gh_test_hooks(self);
  self->hooks->before = NULL;
}

void gh_restart_hooks(gh_journal *self) {
  self->stretches.count = 0;
  if (self->hooks)
    *self->hooks = (gh_store_log){self->follows_hooks ? before_store : NULL, self};
}

void gh_follow_hooks(gh_journal *self, bool follows) {
  self->follows_hooks = self->hooks && follows;
  if (self->follows_hooks)
    memset(self->zones, 0, sizeof self->zones);
  gh_restart_hooks(self);
}
