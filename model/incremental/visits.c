/* Leads compiled code through the keys of one unit that need to be evaluated. A unit is marked to
 * start over until its last visit is done, so one that is abandoned is never trusted. */
#include "tracker.h"

#include <stdlib.h>

enum { FEW = 16 };

static gh_extent extent_of(const uint64_t *inputs) {
  return (gh_extent){inputs[0], inputs[1], inputs[2]};
}

static uint64_t end_of(gh_extent extent) {
  return extent.first + extent.length * extent.step;
}

/* Whether each value is a key of its own, with no wrapping. */
static bool suits_keys(gh_extent extent, uint32_t shift) {
  uint64_t limit = GH_MAX_KEY << shift;
  return extent.length == 0 ||
         (extent.first <= limit && extent.length <= (limit - extent.first) / extent.step &&
          (extent.first | extent.step) % (UINT64_C(1) << shift) == 0);
}

static void add_values(gh_round *round, uint64_t first, uint64_t end) {
  uint64_t end_key = end >> round->shift;
  for (uint64_t key = first >> round->shift; key < end_key && !round->unit->agenda->whole;
       key += GH_IN_CHUNK)
    gh_add_pending(round->unit, gh_reader_of(key) | (GH_MIN(end_key - key, GH_IN_CHUNK) - 1));
}

/* The values that a range has gained become pending. */
static void follow_extent(gh_round *round, gh_extent before, gh_extent now) {
  round->spoilt = !suits_keys(now, round->shift);
  if (round->spoilt || before.step != now.step || before.length == 0 ||
      (GH_MAX(now.first, before.first) - GH_MIN(now.first, before.first)) % now.step != 0) {
    round->unit->agenda->whole = true;
    return;
  }
  add_values(round, now.first, GH_MIN(before.first, end_of(now)));
  add_values(round, GH_MAX(end_of(before), now.first), end_of(now));
}

/* The new part of a list goes on until it meets the old one, and what that bypasses is dropped. If
 * it meets the list anywhere else, there is a circle or a new order. */
static bool splice(gh_round *round, uint64_t next) {
  gh_list *list = &round->unit->agenda->list;
  round->splicing = next != 0 && !gh_link_of(list, next);
  if (round->splicing) {
    gh_admit(list, next);
    round->newcomer = next;
    return true;
  }
  while (round->bypassed != next && round->bypassed != 0)
    round->bypassed = gh_dismiss(list, round->bypassed);
  return round->bypassed == next;
}

static bool follow_link(gh_watch *watch, uint64_t next) {
  gh_round *round = &gh_tracker_of(watch)->round;
  uint64_t *link = gh_link_of(&round->unit->agenda->list, watch->value);
  if (!round->splicing)
    round->bypassed = *link;
  *link = next;
  return splice(round, next);
}

static void follow_head(gh_round *round, uint64_t before, uint64_t now) {
  gh_agenda *agenda = round->unit->agenda;
  round->bypassed = before;
  if (!agenda->whole && splice(round, now))
    return;
  agenda->whole = true;
  round->bypassed = 0;
  gh_list_clear(&agenda->list);
  splice(round, now);
}

static int compare_readers(const void *a, const void *b) {
  gh_reader left = *(const gh_reader *)a;
  gh_reader right = *(const gh_reader *)b;
  return (left > right) - (left < right);
}

/* In order of address, so a list in that order drops a member before it would be visited. */
static void sort_pending(gh_agenda *agenda) {
  gh_reader *items = agenda->pending.items;
  if (agenda->pending.count > FEW) {
    qsort(items, agenda->pending.count, sizeof *items, compare_readers);
    return;
  }
  for (size_t i = 1; i < agenda->pending.count; i++) {
    gh_reader moving = items[i];
    size_t place = i;
    for (; place > 0 && items[place - 1] > moving; place--)
      items[place] = items[place - 1];
    items[place] = moving;
  }
}

static void begin_sweep(gh_tracker *self) {
  gh_round *round = &self->round;
  const uint64_t *inputs = round->unit->inputs;
  round->unit->agenda->pending.count = 0;
  for (size_t i = 0; i < GH_READING_COUNT && self->unit_count <= GH_UNIT_BITS; i++)
    self->watch->readings[i] &= ~round->unit->bit; /* it is about to read all that it does */
  round->sweeping = round->shape != GH_DOMAIN_LIST;
  if (round->shape == GH_DOMAIN_REGION)
    self->cursor = gh_region_start(round->region);
  round->end_turn =
      round->shape == GH_DOMAIN_ROOTS ? self->state->graph.roots.count : extent_of(inputs).length;
}

static void take_inputs(gh_tracker *self, const uint64_t *inputs, size_t count) {
  gh_round *round = &self->round;
  gh_unit *unit = round->unit;
  for (size_t i = round->shape == GH_DOMAIN_REGION ? 0 : GH_DOMAIN_WORDS; i < count; i++)
    unit->agenda->whole |= unit->inputs[i] != inputs[i];
  if (round->shape == GH_DOMAIN_EXTENT)
    follow_extent(round, extent_of(unit->inputs), extent_of(inputs));
  else if (round->shape == GH_DOMAIN_LIST)
    follow_head(round, unit->inputs[0], inputs[0]);
  for (size_t i = 0; i < count; i++)
    unit->inputs[i] = inputs[i];
  if (unit->agenda->whole)
    begin_sweep(self);
}

static void begin_visits(gh_watch *watch, gh_unit *unit, gh_domain_shape shape, bool of_addresses,
                         const uint64_t *inputs, size_t count) {
  gh_tracker *self = gh_tracker_of(watch);
  gh_round *round = &self->round;
  gh_agenda *agenda = unit->agenda;
  *round = (gh_round){.unit = unit, .shape = shape, .shift = of_addresses ? 3 : 0};
  if (shape == GH_DOMAIN_REGION || shape == GH_DOMAIN_LIST)
    round->region = shape == GH_DOMAIN_LIST ? &agenda->list.members : (const gh_region *)inputs[0];
  watch->bit = unit->bit;
  if (agenda->whole || gh_inputs_differ(unit, inputs, count))
    take_inputs(self, inputs, count);
  if (shape == GH_DOMAIN_REGION || shape == GH_DOMAIN_ROOTS)
    gh_note_reading(watch, shape == GH_DOMAIN_REGION ? GH_READS_OWN_CELL : GH_READS_OWN_ROOT);
  if (agenda->pending.count > 1)
    sort_pending(agenda);
  unit->stale = agenda->whole = true;
}

static bool has_root(const gh_state *state, uint64_t slot) {
  return slot < state->graph.roots.count && state->graph.roots.items[slot].role != GH_ROLE_UNUSED;
}

static inline bool is_in_extent(gh_extent extent, uint32_t shift, uint64_t value) {
  return value >= extent.first && value < end_of(extent) &&
         (extent.step == UINT64_C(1) << shift || (value - extent.first) % extent.step == 0);
}

/* The first key from `key` on that the region may have. */
static inline uint64_t skip_gap(const gh_region *region, uint64_t key) {
  size_t cell = gh_region_cell(region, key << 3);
  if (cell >= region->cell_count)
    return key;
  uint64_t bits = region->occupied[cell / 64] >> cell % 64;
  return key +
         (bits ? (size_t)__builtin_ctzll(bits) : GH_MIN(64 - cell % 64, region->cell_count - cell));
}

/* The first key from `key` on, and below `end`, whose value is in the domain. Or else one that is
 * not below `end`. */
static inline uint64_t next_member(const gh_tracker *self, uint64_t key, uint64_t end) {
  const gh_round *round = &self->round;
  if (round->region)
    while (key < end && gh_region_get(round->region, key << 3) == GH_NO_ABS)
      key = skip_gap(round->region, key + 1);
  else if (round->shape == GH_DOMAIN_ROOTS)
    while (key < end && !has_root(self->state, key))
      key++;
  else
    while (key < end &&
           !is_in_extent(extent_of(round->unit->inputs), round->shift, key << round->shift))
      key++;
  return key;
}

static bool next_of_all(gh_tracker *self, uint64_t *value) {
  gh_round *round = &self->round;
  if (round->shape == GH_DOMAIN_REGION) {
    bool found = gh_region_next(&self->cursor);
    *value = self->cursor.address;
    return found;
  }
  gh_extent extent = extent_of(round->unit->inputs);
  bool of_roots = round->shape == GH_DOMAIN_ROOTS;
  while (of_roots && round->turn < round->end_turn && !has_root(self->state, round->turn))
    round->turn++;
  *value = of_roots ? round->turn : extent.first + round->turn * extent.step;
  return round->turn++ < round->end_turn;
}

/* `turn` runs over the keys of one record. Keys that have had a whole visit get no other. */
static bool next_of_pending(gh_tracker *self, uint64_t *value) {
  gh_round *round = &self->round;
  const gh_agenda *agenda = round->unit->agenda;
  for (;;) {
    if (round->turn < round->end_turn) {
      uint64_t member = next_member(self, round->turn, round->end_turn);
      round->turn = GH_MIN(member + 1, round->end_turn);
      *value = member << round->shift;
      if (member < round->end_turn)
        return true;
    }
    if (round->next_pending == agenda->pending.count)
      return false;
    gh_reader who = agenda->pending.items[round->next_pending++];
    uint64_t key = gh_key_of(who);
    if (who & GH_IN_CHUNK) {
      *value = key << round->shift;
      self->watch->only = key >= round->turn && next_member(self, key, key + 1) == key ? who : 0;
      if (self->watch->only)
        return true;
    } else {
      round->turn = GH_MAX(round->turn, key);
      round->end_turn = key + who % GH_IN_CHUNK + 1;
    }
  }
}

static bool next_value(gh_tracker *self, uint64_t *value) {
  gh_round *round = &self->round;
  self->watch->only = 0;
  if (round->newcomer == 0)
    return round->sweeping ? next_of_all(self, value) : next_of_pending(self, value);
  *value = round->newcomer;
  round->newcomer = 0;
  return true;
}

static void leave_units(gh_tracker *self) {
  gh_watch *watch = self->watch;
  watch->bit = self->clause->bit;
  watch->key = GH_NO_KEY;
  watch->reader = UINT64_MAX;
  watch->node = GH_NO_ABS;
}

void gh_enter_clause(gh_tracker *self, gh_standing *clause) {
  self->clause = clause;
  clause->current = clause->spoilt = false;
  leave_units(self);
}

static bool next_visit(gh_watch *watch) {
  gh_tracker *self = gh_tracker_of(watch);
  gh_round *round = &self->round;
  if (!next_value(self, &watch->value)) {
    round->unit->agenda->pending.count = 0;
    round->unit->stale = round->unit->agenda->whole = round->spoilt;
    self->clause->spoilt |= round->spoilt;
    leave_units(self);
    return false;
  }
  uint64_t key = watch->value >> round->shift;
  round->spoilt |= key << round->shift != watch->value || key > GH_MAX_KEY;
  watch->key = GH_MIN(key, GH_MAX_KEY);
  watch->reader = gh_reader_of(watch->key);
  watch->node = round->shift ? gh_region_get(&self->state->to_abs, watch->value) : GH_NO_ABS;
  return true;
}

void gh_offer_visits(gh_watch *watch) {
  watch->begin_visits = begin_visits;
  watch->next_visit = next_visit;
  watch->follow_link = follow_link;
}
