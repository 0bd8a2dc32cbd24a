#include "journal.h"

#include "../ghost/region.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_CHANGES = 1 << 12,
  CHEAP_TO_COMPARE = 1 << 14, /* bytes in all, below which hooks are not worth their blind spots */
};

void gh_journal_free(gh_journal *self) {
  gh_follow_hooks(self, false);
  free(self->words.items);
  free(self->cells.items);
  free(self->stretches.items);
}

void gh_note_upheaval(gh_journal *self) {
  gh_test_hooks(self);
  gh_follow_hooks(self, false);
  self->upheaval = true;
  self->builder->keeps_edits = false;
  self->mirror->state.changes_are_listed = false;
  gh_forget_readers(self->tracker);
}

void gh_note_remapping(gh_journal *self, gh_remapping change) {
  if (self->upheaval)
    return;
  GH_PUSH(self->cells, change);
  if (self->cells.count > MOST_CHANGES || self->state->to_abs.aliased || self->state->r2.aliased)
    gh_note_upheaval(self);
}

static void clear(gh_journal *self) {
  self->words.count = 0;
  self->cells.count = 0;
  self->builder->edits.count = 0;
  self->mirror->state.changes_are_listed = false;
  gh_restart_hooks(self);
}

void gh_open_entry(gh_journal *self) {
  if (!self->upheaval)
    return;
  size_t bytes = 0;
  self->variables = self->ranges = 0;
  for (size_t i = 0; i < self->state->memory_count; i++) {
    bytes += self->state->memories[i].size;
    *(self->state->memories[i].size <= GH_WORD ? &self->variables : &self->ranges) |= UINT64_C(1)
                                                                                      << i;
  }
  gh_snapshot_take(self->mirror, self->state, self->mirrored);
  gh_follow_hooks(self, bytes > CHEAP_TO_COMPARE);
  self->upheaval = false;
  self->builder->keeps_edits = true;
  clear(self);
  if (self->state->to_abs.aliased || self->state->r2.aliased)
    gh_note_upheaval(self);
}

void gh_compare_with_mirror(gh_journal *self, gh_stretch rest) {
  for (; gh_skip_to_change(self, &rest) && self->words.count <= MOST_CHANGES;
       rest.offset += GH_WORD)
    GH_PUSH(self->words, (gh_change){rest.memory, rest.offset});
}

static void compare_everything(gh_journal *self) {
  for (size_t memory = 0; memory < self->state->memory_count; memory++)
    gh_compare_with_mirror(self, (gh_stretch){memory, 0, self->state->memories[memory].size});
}

static bool precedes(gh_change a, gh_change b) {
  return a.memory != b.memory ? a.memory < b.memory : a.offset < b.offset;
}

/* Stores mostly come in order, so each is sunk into place. */
static void sort_words(gh_journal *self) {
  gh_change *words = self->words.items;
  size_t kept = 0;
  for (size_t i = 0; i < self->words.count; i++) {
    gh_change moving = words[i];
    size_t place = kept;
    while (place > 0 && precedes(moving, words[place - 1]))
      place--;
    if (place > 0 && !precedes(words[place - 1], moving))
      continue;
    for (size_t j = kept++; j > place; j--)
      words[j] = words[j - 1];
    words[place] = moving;
  }
  self->words.count = kept;
}

static void tell_of_words(const gh_journal *self, uint32_t audience) {
  GH_EACH (word, self->words) {
    const gh_memory *now = &self->state->memories[word->memory];
    gh_word_changed(self->tracker, audience, word->memory, now->start + word->offset);
    if (now->size <= GH_WORD)
      gh_variable_changed(self->tracker, audience, word->memory,
                          gh_variable_value(&self->mirror->state.memories[word->memory]),
                          gh_variable_value(now));
  }
}

static void tell_of_cells(const gh_journal *self, uint32_t audience) {
  GH_EACH (cell, self->cells)
    gh_cell_changed(self->tracker, audience, cell->address, cell->before);
}

static void find_changed_words(gh_journal *self) {
  self->words.count = 0;
  if (gh_is_hooked(self)) {
    gh_compare_where_hooks_point(self);
    if (self->words.count > 1 && self->words.count <= MOST_CHANGES)
      sort_words(self);
  } else {
    compare_everything(self);
  }
}

void gh_gather_changes(gh_journal *self) {
  if (!self->upheaval)
    find_changed_words(self);
  if (self->upheaval || self->words.count > MOST_CHANGES || !self->builder->keeps_edits) {
    gh_note_upheaval(self);
    return;
  }
  gh_state *old = &self->mirror->state;
  old->changes = self->words.items;
  old->change_count = self->words.count;
  old->changed_memories = 0;
  GH_EACH (word, self->words)
    old->changed_memories |= UINT64_C(1) << word->memory;
  old->changes_are_listed = true;
  if (!self->tracker->has_records)
    return;
  tell_of_words(self, GH_EVERY_UNIT);
  tell_of_cells(self, GH_EVERY_UNIT);
  GH_EACH (edit, self->builder->edits)
    gh_value_changed(self->tracker, edit->node, edit->field);
}

static void mirror_word(gh_journal *self, gh_change word) {
  const gh_memory *now = &self->state->memories[word.memory];
  unsigned char *copy = (unsigned char *)self->mirror->state.memories[word.memory].bytes;
  if (now->size - word.offset >= GH_WORD)
    memcpy(copy + word.offset, now->bytes + word.offset, GH_WORD);
  else
    gh_copy_items(copy + word.offset, now->bytes + word.offset, now->size - word.offset, 1);
}

static void mirror_cell(gh_journal *self, const gh_remapping *cell) {
  gh_state *old = &self->mirror->state;
  if (self->mirrored & (cell->in_r2 ? GH_USES_R2 : GH_USES_TO_ABS))
    gh_region_set(
        cell->in_r2 ? &old->r2 : &old->to_abs, cell->address,
        gh_region_get(cell->in_r2 ? &self->state->r2 : &self->state->to_abs, cell->address));
}

/* To a unit that reads the old state, the mirror's catching up is a change too. */
void gh_close_entry(gh_journal *self) {
  if (self->upheaval)
    return;
  const gh_tracker *tracker = self->tracker;
  if (tracker->has_records && tracker->old_word_units)
    tell_of_words(self, tracker->old_word_units);
  if (tracker->has_records && tracker->old_cell_units)
    tell_of_cells(self, tracker->old_cell_units);
  GH_EACH (word, self->words)
    mirror_word(self, *word);
  GH_EACH (cell, self->cells)
    mirror_cell(self, cell);
  clear(self);
}
