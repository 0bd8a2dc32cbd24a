#include "recipe.h"

#include <string.h>

enum { HEADER_BYTES = offsetof(recipe, steps), LONGEST_RUN = 4, FEW_SETTINGS = 8, FEW_SLOTS = 9 };
enum { HIGHEST_SETTING = 512 };

size_t recipe_size(const recipe *self) {
  return HEADER_BYTES + self->count * sizeof *self->steps;
}

void recipe_from_bytes(recipe *self, const void *bytes, size_t size) {
  size = GH_MIN(size, offsetof(recipe, count));
  memset(self, 0, HEADER_BYTES);
  if (size > 0)
    memcpy(self, bytes, size);
  self->count = size > HEADER_BYTES ? (size - HEADER_BYTES) / sizeof *self->steps : 0;
}

void recipe_assign(recipe *to, const recipe *from) {
  recipe_from_bytes(to, from, recipe_size(from));
}

void insert_step(recipe *self, size_t place, recipe_step step) {
  if (self->count == MAX_RECIPE_STEPS)
    return;
  memmove(self->steps + place + 1, self->steps + place, (self->count++ - place) * sizeof step);
  self->steps[place] = step;
}

void insert_moves(recipe *self, size_t place, dice *luck) {
  insert_step(self, place, (recipe_step){.number = roll(luck)});
}

/* One of `count` + 1 places between things, more often near the end. */
static size_t pick_place(size_t count, dice *luck) {
  return count -
         (one_in(luck, 2) ? roll_below(luck, (uint32_t)count + 1) : roll_magnitude(luck, 0, count));
}

void invent_recipe(recipe *self, dice *luck) {
  self->habits = roll(luck);
  for (size_t i = 0; i < GH_MAX_DECLARED; i++)
    self->settings[i] = one_in(luck, 4) ? 0 : (uint32_t)roll_magnitude(luck, 1, HIGHEST_SETTING);
  self->count = 0;
  for (uint64_t steps = roll_magnitude(luck, 4, 16); steps > 0; steps--)
    insert_moves(self, self->count, luck);
}

static void remove_run(recipe *self, size_t place, dice *luck) {
  size_t length = 1 + roll_below(luck, LONGEST_RUN);
  length = GH_MIN(length, self->count - place);
  self->count -= length;
  memmove(self->steps + place, self->steps + place + length,
          (self->count - place) * sizeof *self->steps);
}

static void borrow_run(recipe *self, size_t place, const recipe *lender, dice *luck) {
  size_t first = pick_place(lender->count, luck);
  size_t length = roll_magnitude(luck, 0, lender->count - first);
  while (length-- > 0)
    insert_step(self, place, lender->steps[first + length]);
}

static uint64_t nudge(uint64_t value, dice *luck) {
  return one_in(luck, 2) ? value + roll_below(luck, 5) - 2 : roll_magnitude(luck, 0, 2 * value + 8);
}

static void change_operand(recipe_step *step, dice *luck) {
  switch (roll_below(luck, 4)) {
  case 0:
    step->slots[roll_below(luck, GH_COUNT_OF(step->slots))] = (uint16_t)roll_below(luck, FEW_SLOTS);
    break;
  case 1:
    step->choice = (uint8_t)roll(luck);
    break;
  case 2:
    step->index = (uint32_t)nudge(step->index, luck);
    break;
  default:
    step->number = nudge(step->number, luck);
  }
}

static void vary_once(recipe *self, const recipe *other, dice *luck) {
  enum { REMOVE, REPEAT, BORROW, OPERAND, SETTING, INSERT, OTHERWISE = INSERT + 3 };
  size_t place = pick_place(self->count, luck);
  uint32_t *setting =
      &self->settings[roll_below(luck, one_in(luck, 8) ? GH_MAX_DECLARED : FEW_SETTINGS)];
  uint32_t way = roll_below(luck, OTHERWISE);
  recipe lender;
  if (way == REMOVE) {
    remove_run(self, place, luck);
  } else if (way == REPEAT || (way == BORROW && other)) {
    recipe_assign(&lender, way == REPEAT ? self : other);
    borrow_run(self, place, &lender, luck);
  } else if (way == OPERAND && place < self->count) {
    change_operand(&self->steps[place], luck);
  } else if (way == SETTING) {
    *setting = (uint32_t)nudge(*setting, luck);
  } else {
    insert_moves(self, place, luck);
  }
}

/* Most often it just goes on from where the recipe ends, since that is what was new about it. */
void vary_recipe(recipe *self, const recipe *other, dice *luck) {
  for (uint64_t changes = roll_magnitude(luck, 0, 3); changes > 0; changes--)
    vary_once(self, other, luck);
  for (uint64_t more = roll_magnitude(luck, 0, 3); more > 0; more--)
    insert_moves(self, self->count, luck);
}
