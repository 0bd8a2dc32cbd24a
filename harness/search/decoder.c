#include "decoder.h"

#include "../trace/syntax.h"
#include "mutator.h"

/* A recipe is run very often, so nothing in it is very big. */
enum { LONGEST_OBJECT = 4096, LARGEST_STRUCTURE = 512, HIGHEST_COUNT = 256, MOST_MOVES = 6 };
enum { TARGET_SLOT, SOURCE_SLOT, HOLDER_SLOT, KEY_SLOT };

static uint64_t within(uint64_t value, uint64_t min, uint64_t max) {
  return value >= min && value <= max ? value : min + value % (max - min + 1);
}

void adopt_settings(const recipe *given, trace_header *header) {
  for (size_t i = RUN_SETTING_COUNT; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    uint64_t code = given->settings[i - RUN_SETTING_COUNT];
    if (is_free_setting(header, i))
      header->settings[i] =
          code ? within(setting.min + code - 1, setting.min, setting.search_max) : setting.standard;
  }
}

static uint32_t decode_choice(const gh_collector *collector, enum operand operand,
                              uint32_t choice) {
  uint32_t count = 0;
  while (choice_name(collector, operand, count))
    count++;
  return count ? choice % count : 0;
}

static gh_place decode_place(const picker *self, recipe_step step, uint32_t accesses) {
  const gh_collector *collector = self->header->collector;
  uint32_t slots = (uint32_t)self->graph->roots.count;
  gh_place place = {step.slots[HOLDER_SLOT] % slots, (gh_access)(step.access % accesses), 0};
  if (place.access == GH_EDGE && collector->edges.count == 0)
    place.access = GH_FIELD;
  if (place.access == GH_KEY)
    place.index = step.slots[KEY_SLOT] % slots;
  else if (place.access == GH_EDGE)
    place.index = decode_choice(collector, PLACE, step.index);
  else if (place.access == GH_FIELD)
    place.index = step.index % GH_MAX_FIELDS;
  return place;
}

static uint64_t decode_number(const gh_collector *collector, const gh_op *op, uint64_t number) {
  const gh_kind *kind = has_operand(op->code, LENGTH) ? &collector->kinds.items[op->choice] : NULL;
  if (kind)
    return within(number, kind->min_length,
                  GH_MIN(kind->max_length, (uint64_t)kind->min_length + LONGEST_OBJECT));
  if (has_operand(op->code, COUNT) || builds_structure(op->code))
    return within(number, 1, builds_structure(op->code) ? LARGEST_STRUCTURE : HIGHEST_COUNT);
  return has_operand(op->code, NUMBER) ? number : 0;
}

static gh_op decode_op(const picker *self, recipe_step step) {
  const gh_collector *collector = self->header->collector;
  uint32_t slots = (uint32_t)self->graph->roots.count;
  gh_op op = {.code = (gh_opcode)(step.code % GH_OPCODE_COUNT)};
  if (has_operand(op.code, TARGET))
    op.target = step.slots[TARGET_SLOT] % slots;
  if (has_operand(op.code, SOURCE))
    op.source = step.slots[SOURCE_SLOT] % slots;
  if (has_operand(op.code, PLACE) || has_operand(op.code, DATA_PLACE))
    op.place = decode_place(self, step, has_operand(op.code, PLACE) ? GH_ROOT : GH_ROOT + 1);
  if (choice_operand(op.code))
    op.choice = decode_choice(collector, choice_operand(op.code), step.choice);
  op.number = decode_number(collector, &op, step.number);
  return op;
}

/* Sometimes with new habits, but always in the registers that the recipe uses. */
static void improvise(mutator *self, recipe_step step) {
  habits usual = self->picker.habits;
  self->picker.dice = (dice){step.number ^ step.index};
  if (one_in(&self->picker.dice, 4))
    form_habits(&self->picker);
  self->picker.habits.first_register = usual.first_register;
  self->picker.habits.register_count = usual.register_count;
  make_random_moves(self, 1 + roll_below(&self->picker.dice, MOST_MOVES));
  self->picker.habits = usual;
}

void follow_recipe(const recipe *given, const trace_header *header, const gh_checker *checker,
                   op_sink *sink, void *context) {
  mutator self = start_mutator((dice){given->habits}, header, checker, sink, context);
  for (const recipe_step *step = given->steps; step < given->steps + given->count; step++) {
    if (step->is_literal & 1)
      attempt(&self, decode_op(&self.picker, *step));
    else
      improvise(&self, *step);
  }
  make_ending(&self);
}

recipe_step literal_step(const gh_op *op) {
  return (recipe_step){1,
                       (uint8_t)op->code,
                       (uint8_t)op->choice,
                       (uint8_t)op->place.access,
                       {(uint16_t)op->target, (uint16_t)op->source, (uint16_t)op->place.slot,
                        (uint16_t)op->place.index},
                       op->place.index,
                       op->number};
}

void write_recipe(recipe *to, const trace_header *header, const gh_op *ops, size_t count) {
  recipe_from_bytes(to, NULL, 0);
  for (size_t i = RUN_SETTING_COUNT; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    if (header->settings[i] != setting.standard)
      to->settings[i - RUN_SETTING_COUNT] = (uint32_t)(header->settings[i] - setting.min + 1);
  }
  for (size_t i = 0; i < count; i++)
    insert_step(to, to->count, literal_step(&ops[i]));
}
