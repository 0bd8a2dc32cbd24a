/* Reads the log of a plugin's store hooks, and tests that they miss nothing. A store that they miss
 * leaves a word that differs from the mirror with no entry in the log. That is looked for wherever
 * the evidence is about to be lost: under the next store, and everywhere before the log overflows,
 * the mirror is renewed or the trace ends. */
#include "journal.h"

#include <ghostheap/runtime.h>

typedef void stretch_function(gh_journal *self, size_t memory, size_t offset, size_t end);

/* Calls `visit` for the words of each memory that a store touches. True if one has all of it. */
static inline bool visit_stretches(gh_journal *self, uint64_t memories, gh_store store,
                                   stretch_function *visit) {
  bool inside = false;
  for (; memories != 0; memories &= memories - 1) {
    size_t memory = (size_t)__builtin_ctzll(memories);
    const gh_memory *range = &self->state->memories[memory];
    if (store.address + store.bytes - 1 - range->start >= range->size + store.bytes - 1)
      continue;
    size_t first = GH_MAX(store.address, range->start) - range->start;
    size_t end = store.address + store.bytes - range->start;
    inside |= store.address >= range->start && end <= range->size;
    visit(self, memory, first / GH_WORD * GH_WORD,
          GH_MIN((end + GH_WORD - 1) / GH_WORD * GH_WORD, range->size));
  }
  return inside;
}

/* Compilers leave direct stores to globals without a hook, so variables are always compared. */
void gh_compare_where_hooks_point(gh_journal *self) {
  for (uint64_t left = self->variables; left != 0; left &= left - 1) {
    size_t memory = (size_t)__builtin_ctzll(left);
    if (gh_variable_value(&self->state->memories[memory]) !=
        gh_variable_value(&self->mirror->state.memories[memory]))
      GH_PUSH(self->words, (gh_change){memory, 0});
  }
  GH_EACH (store, *self->hooks)
    self->strayed |= !visit_stretches(self, self->ranges, *store, gh_compare_with_mirror) &&
                     !visit_stretches(self, self->variables, *store, gh_compare_with_mirror);
}

/* Where a store that touches this word ends, or zero if none does. */
static uintptr_t end_of_store_at(const gh_store_log *log, uintptr_t word) {
  GH_EACH (store, *log)
    if (store->address < word + GH_WORD && word < store->address + store->bytes)
      return store->address + store->bytes;
  return 0;
}

static void test_stretch(gh_journal *self, size_t memory, size_t offset, size_t end) {
  const gh_memory *now = &self->state->memories[memory];
  const unsigned char *before = self->mirror->state.memories[memory].bytes;
  while (!self->blind && (offset = gh_next_difference(now->bytes, before, offset, end)) < end) {
    uintptr_t covered = end_of_store_at(self->hooks, now->start + offset);
    self->blind = covered == 0;
    offset = GH_MIN(end, (covered - now->start + GH_WORD - 1) / GH_WORD * GH_WORD);
  }
}

static bool has_whole_log(const gh_journal *self) {
  return self->follows_hooks && self->hooks->count <= GH_STORES_KEPT;
}

void gh_test_hooks(gh_journal *self) {
  for (uint64_t left = has_whole_log(self) ? self->ranges : 0; left != 0; left &= left - 1) {
    size_t memory = (size_t)__builtin_ctzll(left);
    test_stretch(self, memory, 0, self->state->memories[memory].size);
  }
}

static void before_store(void *context, gh_store store) {
  gh_journal *self = context;
  if (self->hooks->count == GH_STORES_KEPT)
    gh_test_hooks(self);
  else
    visit_stretches(self, self->ranges, store, test_stretch);
}

void gh_follow_hooks(gh_journal *self, bool follows) {
  self->follows_hooks = self->hooks && follows;
  if (!self->hooks)
    return;
  self->hooks->before = follows ? before_store : NULL;
  self->hooks->context = self;
}
