/* A trace is a series of moves. A move is one operation, or a few that mutators often do together
 * and that chance alone would seldom line up. Each trace draws its own weights for the moves, with
 * about half of them left out, and ends with a collection that brings any damage to light. */
#include "generator.h"

#include "../trace/syntax.h"
#include "operands.h"

#include <stdlib.h>

enum { ATTACH = GH_OPCODE_COUNT, PREPEND, TRANSFER, UNROOT, INTERRUPT, MOVE_COUNT };
enum { LONGEST_MOVE = 4, LONGEST_INTERRUPTION = 3, PHASE_STEPS = 8, MISSES_ALLOWED = 64 };

struct generator {
  picker picker;
  const gh_state *state;
  uint32_t thresholds[MOVE_COUNT]; /* running sums of the weights */
  uint32_t ops_left;
  uint32_t interruption; /* the moves left in one, counting the `finish` that ends it */
  bool ending;
  gh_op planned[LONGEST_MOVE];
  size_t planned_count;
  size_t planned_done;
};

generator *generator_create(void) {
  return gh_allocate(1, sizeof(generator));
}

void generator_free(generator *self) {
  free(self);
}

static void plan(generator *self, gh_op op) {
  self->planned[self->planned_count++] = op;
}

static void plan_unroot(generator *self, gh_slot slot) {
  plan(self, (gh_op){GH_OP_COPY, .target = slot, .source = nil_slot_of(self->picker.header)});
}

static gh_op pick_store(generator *self) {
  picker *own = &self->picker;
  if (!collector_offers(own->header->collector, GH_OP_VIA) || one_in(&own->dice, 2))
    return pick_op(own, GH_OP_STORE);
  gh_op store = pick_op(own, GH_OP_VIA);
  const gh_operation *way = &own->header->collector->operations.items[store.choice];
  bool suits = way->store && way->accesses >> store.place.access & 1;
  return suits ? store : (gh_op){GH_OP_STORE, .place = store.place};
}

/* Plans a store from a register that the place does not depend on, if one turns up. */
static gh_op pick_store_from_spare(generator *self) {
  gh_op store = pick_store(self);
  for (int i = 0; i < LONGEST_MOVE; i++) {
    store.source = pick_vacant_register(&self->picker);
    bool is_key = store.place.access == GH_KEY && store.source == store.place.index;
    if (store.source != store.place.slot && !is_key)
      break;
  }
  return store;
}

/* A new object that only a field refers to, as a value or sometimes as a key. */
static void plan_attach(generator *self) {
  gh_op store = pick_store_from_spare(self);
  gh_op birth = pick_op(&self->picker, GH_OP_NEW);
  birth.target = store.source;
  if (store.place.access == GH_KEY && one_in(&self->picker.dice, 2)) {
    store.source = store.place.index;
    store.place.index = birth.target;
  }
  plan(self, birth);
  plan(self, store);
  plan_unroot(self, birth.target);
}

/* A new head for a chain, of the same make as the old one. */
static void plan_prepend(generator *self) {
  gh_op store = pick_store_from_spare(self);
  gh_slot head = store.place.slot;
  const gh_graph *graph = self->picker.graph;
  const gh_node_record *record = &graph->nodes.items[graph->roots.items[head].node];
  gh_op birth = {GH_OP_NEW, store.source, .choice = record->kind, .number = record->length};
  store.place.slot = birth.target;
  store.source = head;
  plan(self, birth);
  plan(self, store);
  plan(self, (gh_op){GH_OP_COPY, .target = head, .source = birth.target});
  plan_unroot(self, birth.target);
}

/* A pointer goes from one field to another, and is left nowhere else. */
static void plan_transfer(generator *self) {
  gh_op store = pick_store_from_spare(self);
  gh_op erase = pick_store(self);
  erase.source = nil_slot_of(self->picker.header);
  plan(self, (gh_op){GH_OP_LOAD, .target = store.source, .place = erase.place});
  plan(self, erase);
  plan(self, store);
  plan_unroot(self, store.source);
}

/* Part of a cycle, a few moves of the mutator, and the rest of the cycle: what barriers are for.
 * The steps are spread over a cycle's likely length: one for each object, and a few for its phases.
 */
static void plan_interruption(generator *self) {
  uint32_t cycle = (uint32_t)self->state->to_abs.count + PHASE_STEPS;
  plan(self, (gh_op){GH_OP_STEP, .number = 1 + roll_below(&self->picker.dice, cycle)});
  self->interruption = 2 + roll_below(&self->picker.dice, LONGEST_INTERRUPTION);
}

static bool collects(uint32_t move) {
  return move == GH_OP_COLLECT || move == GH_OP_FINISH || move == GH_OP_ACT || move == INTERRUPT;
}

/* Every trace has NEW, so this ends. */
static uint32_t draw_move(generator *self) {
  for (;;) {
    uint32_t draw = roll_below(&self->picker.dice, self->thresholds[MOVE_COUNT - 1]);
    uint32_t move = 0;
    while (draw >= self->thresholds[move])
      move++;
    if (self->interruption == 0 || !(collects(move) || move == GH_OP_STEP))
      return move;
  }
}

static void plan_move(generator *self) {
  uint32_t move = draw_move(self);
  if (move == ATTACH)
    plan_attach(self);
  else if (move == PREPEND)
    plan_prepend(self);
  else if (move == TRANSFER)
    plan_transfer(self);
  else if (move == UNROOT)
    plan_unroot(self, pick_object(&self->picker));
  else if (move == INTERRUPT)
    plan_interruption(self);
  else
    plan(self, pick_op(&self->picker, (gh_opcode)move));
}

static void plan_ending(generator *self) {
  if (collector_offers(self->picker.header->collector, GH_OP_FINISH) &&
      one_in(&self->picker.dice, 2))
    plan(self, (gh_op){.code = GH_OP_FINISH});
  plan(self, (gh_op){.code = GH_OP_COLLECT});
  self->ending = true;
}

/* Whole collections undo what the other moves build up, so they are rarer. */
static uint32_t draw_weight(generator *self, uint32_t move) {
  dice *luck = &self->picker.dice;
  gh_opcode needed = move == INTERRUPT ? GH_OP_STEP : GH_OP_NEW;
  if (!collector_offers(self->picker.header->collector, move < ATTACH ? (gh_opcode)move : needed))
    return 0;
  bool whole = collects(move) && move != INTERRUPT;
  uint32_t weight = one_in(luck, 2) ? (whole ? 1U : 4U) << roll_below(luck, 3) : 0;
  return GH_MAX(weight, move == GH_OP_NEW);
}

static uint32_t draw_length(dice *luck) {
  uint32_t scale = 32;
  while (scale < MAX_GENERATED_OPS && one_in(luck, 3))
    scale *= 2;
  return scale / 4 + roll_below(luck, scale / 4 * 3 - 2 * LONGEST_MOVE);
}

static uint64_t draw_setting(dice *luck, const gh_setting *setting) {
  if (setting->choices)
    return roll_below(luck, (uint32_t)setting->max + 1);
  return one_in(luck, 4) ? setting->standard
                         : roll_magnitude(luck, setting->min, setting->search_max);
}

void begin_generating(generator *self, trace_header *header, const uint64_t identity[3]) {
  dice *luck = &self->picker.dice;
  *self = (generator){.picker.header = header};
  for (int i = 0; i < 3; i++)
    luck->state = roll(luck) ^ identity[i];
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    if (is_free_setting(header, i))
      header->settings[i] = draw_setting(luck, &setting);
  }
  form_habits(&self->picker);
  uint32_t sum = 0;
  for (uint32_t move = 0; move < MOVE_COUNT; move++)
    self->thresholds[move] = sum += draw_weight(self, move);
  self->ops_left = draw_length(luck);
}

/* After a miss, a new object gives the other moves something to work on. */
static bool plan_next(generator *self, int misses) {
  self->planned_count = self->planned_done = 0;
  if (self->ending)
    return false;
  if (self->ops_left == 0 || misses > MISSES_ALLOWED)
    plan_ending(self);
  else if (self->interruption > 0 && --self->interruption == 0)
    plan(self, (gh_op){.code = GH_OP_FINISH});
  else if (misses > 0 && one_in(&self->picker.dice, 4))
    plan(self, pick_op(&self->picker, GH_OP_NEW));
  else
    plan_move(self);
  return true;
}

bool generate_op(generator *self, const gh_checker *checker, gh_op *op) {
  self->state = gh_checker_state(checker);
  self->picker.graph = &self->state->graph;
  for (int misses = 0; self->planned_done < self->planned_count || plan_next(self, misses);
       misses++) {
    *op = self->planned[self->planned_done++];
    if (is_valid_op(self->picker.header->collector, op, NULL) && gh_checker_applies(checker, op)) {
      self->ops_left -= self->ops_left > 0;
      return true;
    }
    self->planned_done = self->planned_count;
  }
  return false;
}
