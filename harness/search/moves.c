/* A move is one operation, or a few that mutators often do together and that chance alone would
 * seldom line up. Each trace draws its own weights for the moves, and leaves about half of them
 * out. A move returns whether it could be made to its end. */
#include "mutator.h"

#include "../trace/syntax.h"

enum {
  ATTACH = GH_OP_FAIL_ALL, /* the operations before this one are moves by themselves */
  PREPEND,
  TRANSFER,
  UNROOT,
  EVICT,
  BURST,
  INTERRUPT,
  STARVE,
  ABANDON,
  FRAGMENT,
  MOVE_COUNT,
};
enum {
  TRIES = 4,
  LONGEST_INTERRUPTION = 3,
  PHASE_STEPS = 8,
  MISSES_ALLOWED = 64,
  LATEST_FAMINE = 4,
  LONGEST_BURST = 16
};

/* Running sums of the weights. */
typedef struct repertoire {
  uint32_t thresholds[MOVE_COUNT];
} repertoire;

static gh_op pick_store(picker *self) {
  if (!collector_offers(self->header->collector, GH_OP_VIA) || one_in(&self->dice, 2))
    return pick_op(self, GH_OP_STORE);
  gh_op store = pick_op(self, GH_OP_VIA);
  const gh_operation *way = &self->header->collector->operations.items[store.choice];
  bool suits = way->store && way->accesses >> store.place.access & 1;
  return suits ? store : (gh_op){GH_OP_STORE, .place = store.place};
}

/* A store from a register that the place does not depend on, if one turns up. */
static gh_op pick_store_from_spare(picker *self) {
  gh_op store = pick_store(self);
  for (int i = 0; i < TRIES; i++) {
    store.source = pick_vacant_register(self);
    bool is_key = store.place.access == GH_KEY && store.source == store.place.index;
    if (store.source != store.place.slot && !is_key)
      break;
  }
  return store;
}

/* An edge that can hold a tag or an interior pointer gets one, if its target is that long. */
static bool store_with_offset(mutator *self, gh_op store) {
  const gh_collector *collector = self->picker.header->collector;
  uint32_t most =
      store.place.access == GH_EDGE ? collector->edges.items[store.place.index].max_offset : 0;
  if (most > 0)
    attempt(self, (gh_op){GH_OP_OFFSET, .target = store.source, .source = store.source,
                          .number = roll_magnitude(&self->picker.dice, 1, most)});
  return attempt(self, store);
}

/* A new object that only a field refers to, as a value or sometimes as a key. With `leaves_hole`,
 * one of the same make is born just before it, and dies at once. */
static bool attach(mutator *self, bool leaves_hole) {
  gh_op store = pick_store_from_spare(&self->picker);
  gh_op birth = pick_op(&self->picker, GH_OP_NEW);
  birth.target = store.source;
  if (store.place.access == GH_KEY && one_in(&self->picker.dice, 2)) {
    store.source = store.place.index;
    store.place.index = birth.target;
  }
  return (!leaves_hole || attempt(self, birth)) && attempt(self, birth) &&
         store_with_offset(self, store) && unroot(self, birth.target);
}

/* A new head for a chain, of the same make as the old one. */
static bool prepend(mutator *self) {
  gh_op store = pick_store_from_spare(&self->picker);
  gh_slot head = store.place.slot;
  const gh_graph *graph = self->picker.graph;
  const gh_node_record *record = &graph->nodes.items[graph->roots.items[head].node];
  gh_op birth = {GH_OP_NEW, store.source, .choice = record->kind, .number = record->length};
  store.place.slot = birth.target;
  store.source = head;
  return attempt(self, birth) && attempt(self, store) && copy_root(self, head, birth.target) &&
         unroot(self, birth.target);
}

/* A pointer goes from one field to another, and is left nowhere else. */
static bool transfer(mutator *self) {
  gh_op store = pick_store_from_spare(&self->picker);
  gh_op erase = pick_store(&self->picker);
  erase.source = nil_slot_of(self->picker.header);
  return attempt(self, (gh_op){GH_OP_LOAD, .target = store.source, .place = erase.place}) &&
         attempt(self, erase) && attempt(self, store) && unroot(self, store.source);
}

/* An entry is found by iteration, and deleted. */
static bool evict(mutator *self) {
  gh_op find = pick_op(&self->picker, GH_OP_KEY);
  find.target = pick_vacant_register(&self->picker);
  find.number = 0;
  return attempt(self, find) &&
         attempt(self, (gh_op){GH_OP_STORE, .source = nil_slot_of(self->picker.header),
                               .place = {find.source, GH_KEY, find.target}});
}

/* Several objects die between two collections, with nothing else happening. */
static bool abandon(mutator *self) {
  attempt(self, (gh_op){.code = GH_OP_COLLECT});
  for (int i = 0; i < TRIES; i++)
    unroot(self, pick_object(&self->picker));
  return attempt(self, (gh_op){.code = GH_OP_COLLECT});
}

/* An object dies and leaves a hole, for a compaction to fill. */
static bool fragment(mutator *self) {
  picker *choices = &self->picker;
  return (one_in(&choices->dice, 2) ? attach(self, true) : unroot(self, pick_object(choices))) &&
         attempt(self, (gh_op){.code = GH_OP_COLLECT}) &&
         attempt(self, (gh_op){.code = GH_OP_COMPACT});
}

static bool is_whole_collection(uint32_t move) {
  return move == GH_OP_COLLECT || move == GH_OP_FINISH || move == GH_OP_ACT || move == ABANDON ||
         move == FRAGMENT;
}

static uint32_t draw_move(mutator *self, const repertoire *moves) {
  uint32_t draw = roll_below(&self->picker.dice, moves->thresholds[MOVE_COUNT - 1]);
  uint32_t move = 0;
  while (draw >= moves->thresholds[move])
    move++;
  return move;
}

static bool make_move(mutator *self, const repertoire *moves, uint32_t move);

static uint32_t count_held(const mutator *self) {
  uint32_t count = 0;
  GH_EACH (node, gh_checker_state(self->checker)->graph.nodes)
    count += (node->flags & GH_NODE_HELD) != 0;
  return count;
}

/* Part of a cycle, a few moves of the mutator, and the rest of the cycle: what barriers are for.
 * The steps are spread over a cycle's likely length, of one for each object and a few more. */
static bool interrupt(mutator *self, const repertoire *moves) {
  dice *luck = &self->picker.dice;
  uint32_t cycle = count_held(self) + PHASE_STEPS;
  attempt(self, (gh_op){GH_OP_STEP, .number = 1 + roll_below(luck, cycle)});
  for (uint32_t left = 1 + roll_below(luck, LONGEST_INTERRUPTION); left > 0;) {
    uint32_t move = draw_move(self, moves);
    if (!is_whole_collection(move) && move != GH_OP_STEP && move != INTERRUPT) {
      make_move(self, moves, move);
      left--;
    }
  }
  return attempt(self, (gh_op){.code = GH_OP_FINISH});
}

/* One kind of move, again and again, as it takes to fill something or to empty it. */
static bool burst(mutator *self, const repertoire *moves) {
  uint32_t move = draw_move(self, moves);
  bool made = move < BURST && !is_whole_collection(move);
  for (uint64_t left = roll_magnitude(&self->picker.dice, 2, LONGEST_BURST); made && left > 0;
       left--)
    made = make_move(self, moves, move);
  return made;
}

/* A move or two with no memory to be had, from the first request on or from a later one. */
static bool starve(mutator *self, const repertoire *moves) {
  attempt(self,
          (gh_op){GH_OP_FAIL_FROM, .number = roll_magnitude(&self->picker.dice, 1, LATEST_FAMINE)});
  for (uint32_t left = 1 + roll_below(&self->picker.dice, 2); left > 0; left--) {
    uint32_t move = draw_move(self, moves);
    make_move(self, moves, move < INTERRUPT ? move : GH_OP_NEW);
  }
  return attempt(self, (gh_op){.code = GH_OP_FAIL_NONE});
}

static bool make_move(mutator *self, const repertoire *moves, uint32_t move) {
  switch (move) {
  case ATTACH:
    return attach(self, false);
  case PREPEND:
    return prepend(self);
  case TRANSFER:
    return transfer(self);
  case UNROOT:
    return unroot(self, pick_object(&self->picker));
  case INTERRUPT:
    return interrupt(self, moves);
  case STARVE:
    return starve(self, moves);
  case ABANDON:
    return abandon(self);
  case EVICT:
    return evict(self);
  case BURST:
    return burst(self, moves);
  case FRAGMENT:
    return fragment(self);
  default:
    return attempt(self, pick_op(&self->picker, (gh_opcode)move));
  }
}

static gh_opcode needed_for(uint32_t move) {
  static const gh_opcode needs[MOVE_COUNT] = {[EVICT] = GH_OP_KEY,
                                              [INTERRUPT] = GH_OP_STEP,
                                              [STARVE] = GH_OP_FAIL_ALL,
                                              [ABANDON] = GH_OP_FINALIZE,
                                              [FRAGMENT] = GH_OP_COMPACT};
  return move < ATTACH ? (gh_opcode)move : needs[move];
}

/* Whole collections undo what the other moves build up, and a failure, a finalizer or a hazard has
 * effects that last, so they are rarer. NEW is never left out. */
static uint32_t draw_weight(dice *luck, const gh_collector *collector, uint32_t move) {
  if (!collector_offers(collector, needed_for(move)))
    return 0;
  bool is_rare = is_whole_collection(move) || move == STARVE || move == BURST ||
                 (move >= GH_OP_FINALIZE && move <= GH_OP_FAIL);
  uint32_t weight = (is_rare ? 1U : 4U) << roll_below(luck, 3);
  return one_in(luck, 2) ? weight : move == GH_OP_NEW;
}

/* After a miss, a new object may give the other moves something to work on. */
void make_random_moves(mutator *self, uint32_t count) {
  repertoire moves;
  dice luck = {self->picker.habits.repertoire};
  uint32_t sum = 0;
  for (uint32_t move = 0; move < MOVE_COUNT; move++)
    moves.thresholds[move] = sum += draw_weight(&luck, self->picker.header->collector, move);
  for (int misses = 0; self->ops_left > 0 && misses < MISSES_ALLOWED && count > 0;
       count -= misses == 0) {
    bool supplies = misses > 0 && one_in(&self->picker.dice, 4);
    misses =
        make_move(self, &moves, supplies ? GH_OP_NEW : draw_move(self, &moves)) ? 0 : misses + 1;
  }
}
