#include "guide.h"

#include "../trace/syntax.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEPT = 64, MOST_STEPS_SWEPT = 12, SWEEP_RARITY = 24 };

/* Zero if there is no room. */
static uint16_t add_recipe(pool *self, const recipe *item) {
  if (self->count == POOL_SIZE)
    return 0;
  recipe_assign(&self->items[self->count++], item);
  return (uint16_t)self->count;
}

void merge_pool(pool *to, pool *from) {
  uint16_t places[POOL_SIZE + 1] = {0};
  for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
    places[from->finders[feature]] |= to->finders[feature] == 0;
  places[0] = 0;
  for (size_t i = 1; i <= from->count; i++)
    places[i] = places[i] ? add_recipe(to, &from->items[i - 1]) : 0;
  for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
    if (to->finders[feature] == 0)
      to->finders[feature] = places[from->finders[feature]];
  memset(from, 0, offsetof(pool, items));
}

/* What was found late is rare, and has had less of its neighbourhood tried. */
static const recipe *pick_recipe(const feedback *pools, dice *luck) {
  size_t count = pools->known_count + pools->found->count;
  size_t age =
      one_in(luck, 2) ? roll_below(luck, (uint32_t)count) : roll_magnitude(luck, 0, count - 1);
  size_t place = count - 1 - age;
  return place < pools->known_count ? &pools->known->items[place]
                                    : &pools->found->items[place - pools->known_count];
}

/* A window can be one step or one request wide, so every count is tried at one place. */
static bool begin_sweep(guide *self, const gh_collector *collector, dice *luck) {
  recipe *own = &self->proposal;
  gh_op op = {one_in(luck, 2) ? GH_OP_STEP : GH_OP_FAIL, .number = 1};
  if (!collector_offers(collector, op.code))
    return false;
  size_t place = roll_below(luck, (uint32_t)own->count);
  if (own->steps[place].code != op.code)
    insert_step(own, place, literal_step(&op));
  insert_moves(own, own->count, luck);
  self->swept = &own->steps[place];
  self->swept->number = 1;
  return true;
}

const recipe *propose(guide *self, const gh_collector *collector, dice *luck) {
  if (self->swept) {
    self->swept->number++;
    return &self->proposal;
  }
  if (self->pools.known_count + self->pools.found->count == 0 || one_in(luck, 2))
    return NULL;
  recipe_assign(&self->proposal, pick_recipe(&self->pools, luck));
  if (!one_in(luck, SWEEP_RARITY) || !begin_sweep(self, collector, luck))
    vary_recipe(&self->proposal, pick_recipe(&self->pools, luck), luck);
  return &self->proposal;
}

void note_feature(void *context, uint32_t feature) {
  guide *self = context;
  size_t finder = self->pools.known->finders[feature];
  bool is_known =
      (finder > 0 && finder <= self->pools.known_count) || self->pools.found->finders[feature];
  if (is_known || self->performed > LONGEST_KEPT)
    return;
  GH_PUSH(self->novelties, feature);
  self->worth_keeping = self->performed;
}

void learn_from(guide *self, const trace_header *header, uint64_t habits, const gh_op *ops,
                bool refused) {
  if (self->swept && (self->swept->code == GH_OP_FAIL ? !refused || self->swept->number == UINT8_MAX
                                                      : self->swept->number == MOST_STEPS_SWEPT))
    self->swept = NULL;
  if (self->novelties.count > 0) {
    recipe kept;
    write_recipe(&kept, header, ops, self->worth_keeping);
    kept.habits = habits;
    uint16_t place = add_recipe(self->pools.found, &kept);
    GH_EACH (feature, self->novelties)
      self->pools.found->finders[*feature] = place;
  }
  self->novelties.count = self->performed = 0;
}

void guide_free(guide *self) {
  free(self->novelties.items);
}
