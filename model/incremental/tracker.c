#include "tracker.h"

#include "../ghost/graph.h"
#include "../support/tables.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_PENDING = 1 << 12,
  LONGEST_CROSSING = 1 << 20, /* in words, by a variable */
};

static void add_clause(gh_tracker *self, const gh_clause *clause) {
  uint32_t turn = (uint32_t)(self->clause_count % (GH_MASK_BITS - GH_UNIT_BITS));
  gh_standing *standing = &self->clauses[self->clause_count++];
  *standing = (gh_standing){.bit = UINT32_C(1) << (GH_UNIT_BITS + turn),
                            .units = &self->watch->units[self->unit_count]};
  uint32_t bits = standing->bit;
  for (gh_unit *unit = standing->units; unit < standing->units + clause->unit_count; unit++) {
    bits |= unit->bit = UINT32_C(1) << self->unit_count++ % GH_UNIT_BITS;
    unit->agenda = gh_allocate(1, sizeof *unit->agenda);
    unit->agenda->clause = standing;
  }
  if (!clause->recheck)
    return;
  self->old_word_units |= clause->old_uses & GH_USES_MEMORY ? bits : 0;
  self->old_cell_units |= clause->old_uses & (GH_USES_TO_ABS | GH_USES_R2) ? bits : 0;
}

void gh_tracker_init(gh_watched_evaluation *run, const gh_spec *spec, const gh_state *state) {
  gh_tracker *self = &run->tracker;
  gh_watch *watch = &run->evaluation.watch;
  *self = (gh_tracker){.watch = watch, .state = state};
  size_t units = 0;
  for (size_t i = 0; i < spec->clause_count; i++)
    units += spec->clauses[i].unit_count;
  watch->units = gh_allocate(units, sizeof *watch->units);
  self->clauses = gh_allocate(spec->clause_count, sizeof *self->clauses);
  for (size_t i = 0; i < spec->clause_count; i++)
    add_clause(self, &spec->clauses[i]);
  gh_offer_visits(watch);
  gh_start_over(self, GH_EVERY_UNIT);
}

void gh_tracker_free(gh_tracker *self) {
  for (size_t i = 0; i < self->unit_count; i++) {
    gh_agenda *agenda = self->watch->units[i].agenda;
    free(agenda->pending.items);
    gh_list_free(&agenda->list);
    free(agenda);
  }
  free(self->watch->units);
  free(self->clauses);
  free(self->shadow);
}

void gh_forget_readers(gh_tracker *self) {
  gh_watch *watch = self->watch;
  if (!self->has_records)
    return;
  self->has_records = false;
  free(self->shadow);
  self->shadow = NULL;
  memset(watch->readings, 0, sizeof watch->readings);

  memset(watch->compared_variables, 0, sizeof watch->compared_variables);
  gh_start_over(self, GH_EVERY_UNIT);
}

/* Pages that are never read stay untouched, so only memory that holds something costs anything. */
void gh_prepare_records(gh_tracker *self) {
  gh_watch *watch = self->watch;
  size_t length = 0;
  watch->shadows[0] = (gh_shadow){0};
  watch->latest_shadow = watch->shadows;
  watch->shadow_count = self->state->memory_count;
  for (size_t i = 0; i < watch->shadow_count; i++) {
    const gh_memory *memory = &self->state->memories[i];
    uint64_t first = memory->start >> 3;
    watch->shadows[i] = (gh_shadow){first, ((memory->start + memory->size) >> 3) - first + 1};
    length += watch->shadows[i].count;
  }
  gh_readers *next = self->shadow = gh_allocate_table(length, sizeof *self->shadow);
  for (size_t i = 0; i < watch->shadow_count; i++) {
    watch->shadows[i].items = next;
    next += watch->shadows[i].count;
  }
  self->has_records = true;
}

/* Zero stands for every key. */
void gh_add_pending(gh_unit *unit, gh_reader who) {
  gh_agenda *agenda = unit->agenda;
  unit->stale = true;
  agenda->clause->current = false;
  agenda->whole |= who == 0 || agenda->pending.count == MOST_PENDING;
  bool repeats =
      agenda->pending.count > 0 && agenda->pending.items[agenda->pending.count - 1] == who;
  if (!agenda->whole && !repeats)
    GH_PUSH(agenda->pending, who);
}

static void tell_each(gh_tracker *self, uint32_t units, gh_reader who) {
  for (uint32_t left = units % (1U << GH_UNIT_BITS); left != 0; left &= left - 1)
    for (size_t i = (size_t)__builtin_ctz(left); i < self->unit_count; i += GH_UNIT_BITS)
      gh_add_pending(&self->watch->units[i], who);
  for (uint32_t left = (units & ~GH_OWN_KEY_READS) >> GH_UNIT_BITS; left != 0; left &= left - 1)
    for (size_t i = (size_t)__builtin_ctz(left); i < self->clause_count;
         i += GH_MASK_BITS - GH_UNIT_BITS)
      self->clauses[i].current = false;
}

static inline void tell(gh_tracker *self, uint32_t units, gh_reader who) {
  if (units != 0)
    tell_each(self, units, who);
}

void gh_start_over(gh_tracker *self, uint32_t units) {
  tell(self, units, 0);
}

static uint32_t units_that(const gh_tracker *self, gh_reading reading) {
  return self->watch->readings[reading];
}

static inline void tell_readers(gh_tracker *self, uint32_t audience, const gh_shadow *shadow,
                                uint64_t address) {
  gh_readers *word = gh_readers_at(shadow, address);
  if (!word || !((word->units | word->wide) & audience))
    return;
  gh_start_over(self, word->wide & audience);
  if (word->who)
    tell(self, word->units & audience, word->who);
  if (word->units & GH_OWN_KEY_READS)
    tell(self, word->units & audience, gh_reader_of(address >> 3));
  if (audience == GH_EVERY_UNIT)
    *word = (gh_readers){0};
}

/* A word of a memory that does not start on a word's boundary lies across two records. */
void gh_word_changed(gh_tracker *self, uint32_t audience, size_t memory, uint64_t address) {
  gh_start_over(self, units_that(self, GH_READS_ANYTHING) & audience);
  for (uint64_t word = address >> 3; word <= (address + 7) >> 3; word++)
    tell_readers(self, audience, &self->watch->shadows[memory], word << 3);
}

static void tell_readers_between(gh_tracker *self, uint32_t audience, uint64_t low, uint64_t high) {
  const gh_shadow *shadows = self->watch->shadows;
  for (const gh_shadow *shadow = shadows; shadow < shadows + self->watch->shadow_count; shadow++) {
    uint64_t end = GH_MIN((high >> 3) + 1, shadow->first + shadow->count);
    for (uint64_t word = GH_MAX(low >> 3, shadow->first); word < end; word++)
      tell_readers(self, audience, shadow, word << 3);
  }
}

void gh_variable_changed(gh_tracker *self, uint32_t audience, size_t memory, uint64_t before,
                         uint64_t after) {
  uint32_t comparers = self->watch->compared_variables[memory] & audience;
  if (gh_distance(before, after) / 8 > LONGEST_CROSSING)
    gh_start_over(self, comparers);
  else if (comparers)
    tell_readers_between(self, comparers, GH_MIN(before, after) + 1, GH_MAX(before, after));
}

void gh_cell_changed(gh_tracker *self, uint32_t audience, uint64_t address, gh_node before) {
  uint32_t upset = units_that(self, GH_READS_ANYTHING) | units_that(self, GH_READS_ANY_CELL);
  uint32_t owners = units_that(self, GH_READS_OWN_CELL) | units_that(self, GH_READS_OWN_NODE);
  if (before != GH_NO_ABS)
    upset |= units_that(self, GH_READS_MAPPED_CELL);
  if (address % 8 != 0 || address >> 3 > GH_MAX_KEY)
    upset |= owners;
  gh_start_over(self, upset & audience);
  tell(self, owners & audience, gh_reader_of(address >> 3));
  tell_readers_between(self, audience, address, address);
}

void gh_value_changed(gh_tracker *self, gh_node node, uint32_t field) {
  gh_reading any = node == GH_NO_ABS ? GH_READS_ANY_ROOT : GH_READS_ANY_NODE;
  gh_start_over(self, units_that(self, GH_READS_ANYTHING) | units_that(self, any));
  if (node == GH_NO_ABS) {
    tell(self, units_that(self, GH_READS_OWN_ROOT), gh_reader_of(field));
    return;
  }
  if (field == GH_EDIT_ENTRIES)
    gh_start_over(self, units_that(self, GH_READS_ANY_SHAPE));
  uint64_t key = gh_region_locate(&self->state->to_abs, node) >> 3;
  uint32_t owners =
      units_that(self, field >= GH_EDIT_ENTRIES ? GH_READS_OWN_NODE : GH_READS_OWN_FIELDS);
  bool is_long = field / GH_CHUNK_TURNS < GH_IN_CHUNK &&
                 self->state->graph.nodes.items[node].field_count > GH_LONG_LOOP;
  uint32_t by_chunk = is_long ? owners & ~units_that(self, GH_READS_ACROSS_CHUNKS) : 0;
  tell(self, by_chunk, gh_chunk_of(key, field));
  tell(self, owners & ~by_chunk, gh_reader_of(key));
}
