#include "sensor.h"

#include "../trace/syntax.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST = 3, MANY = 3, MOST_STEPS = 12, MOST_ENTRIES = 17 };

static uint64_t join(uint64_t features, uint64_t detail) {
  return roll(&(dice){features}) ^ detail;
}

static void feel(const sensor *self, uint64_t situation) {
  self->sink(self->context, (uint32_t)(join(situation, 0) % FEATURE_COUNT));
}

static uint64_t phase_of(const sensor *self) {
  const gh_state *state = gh_checker_state(self->checker);
  return 4 * gh_checker_phase(self->checker) + 2 * state->tracing + (state->relocation.hazards > 0);
}

/* Where the phase is hidden, the steps that the cycle has had stand in for it. */
static uint64_t guess_progress(const sensor *self) {
  return phase_of(self) == 0 ? GH_MIN(self->steps, MOST_STEPS) : 0;
}

/* What the collector may treat differently about an object. Zero for nil. */
static uint64_t condition_of(const sensor *self, gh_slot slot) {
  const gh_graph *graph = &gh_checker_state(self->checker)->graph;
  gh_value root = graph->roots.items[slot];
  if (root.node == GH_NO_ABS)
    return 0;
  const gh_node_record *record = &graph->nodes.items[root.node];
  uint64_t age = self->collections - self->lives.items[root.node].born;
  uint64_t flags = record->flags & (GH_NODE_FINALIZABLE | GH_NODE_FINALIZED | GH_NODE_PINNED);
  return 1 | gh_checker_color(self->checker, slot) << 1 | GH_MIN(age, OLDEST) << 3 |
         (uint64_t)record->weak_at_times << 5 | (uint64_t)(root.data != 0) << 7 | flags;
}

/* An object's part in this operation, together with its part in the one before. */
static void follow(sensor *self, gh_slot slot, uint64_t part) {
  gh_node node = gh_checker_state(self->checker)->graph.roots.items[slot].node;
  if (node == GH_NO_ABS)
    return;
  part = join(part, condition_of(self, slot));
  feel(self, join(part, self->lives.items[node].latest));
  self->lives.items[node].latest = (uint8_t)join(part, 0);
}

/* Tables resize, so how full one is and has been matters. So does trouble that is in store. */
static void follow_growth(sensor *self, gh_slot slot, uint64_t deed) {
  const gh_graph *graph = &gh_checker_state(self->checker)->graph;
  gh_node node = graph->roots.items[slot].node;
  biography *life = &self->lives.items[node];
  uint32_t fields = graph->nodes.items[node].field_count;
  uint32_t entries = 0;
  while (entries < MOST_ENTRIES && 2 * entries < fields &&
         gh_graph_fields(graph, node)[fields - 2 * entries - 1].role == GH_ROLE_VALUE)
    entries++;
  life->most_entries = (uint8_t)GH_MAX(life->most_entries, entries);
  if (entries == life->most_entries)
    feel(self, join(join(deed, entries), self->threats));
  else
    feel(self, join(join(condition_of(self, slot), entries), life->most_entries));
}

/* A number is used twice only in a very long trace, and then the features are a little off. */
static void meet_newcomers(sensor *self) {
  size_t nodes = gh_checker_state(self->checker)->graph.nodes.count;

  while (self->lives.count < nodes)
    GH_PUSH(self->lives, (biography){.born = self->collections});
}

void sense_before(sensor *self, const gh_op *op) {
  bool has_place = has_operand(op->code, PLACE);
  bool has_source = has_operand(op->code, SOURCE) && op->code != GH_OP_COPY;
  uint64_t deed = join(op->code, phase_of(self));
  uint64_t edge = op->place.access == GH_EDGE ? GH_ROOT + op->place.index : op->place.access;
  meet_newcomers(self);
  memcpy(self->counts, self->tally->counts, sizeof self->counts);
  self->situation = join(join(join(deed, op->choice), edge), guess_progress(self));
  if (has_place || has_source)
    feel(self, join(join(self->situation, has_place ? condition_of(self, op->place.slot) : 0),
                    has_source ? condition_of(self, op->source) : 0));
  if (has_place)
    follow(self, op->place.slot, join(deed, PLACE));
  if (has_place && op->place.access == GH_KEY)
    follow_growth(self, op->place.slot, join(op->code, op->choice));
  if (has_source)
    follow(self, op->source, join(deed, SOURCE));
}

static uint64_t magnitude(uint64_t count) {
  return count ? 64 - (uint64_t)__builtin_clzll(count) : 0;
}

void sense_after(sensor *self, const gh_op *op) {
  const uint64_t *counts = self->tally->counts;
  uint64_t effects = join(op->code, phase_of(self));
  for (size_t i = GH_COUNT_ALLOCATED; i < GH_COUNT_CHECKPOINTS; i++)
    effects = join(effects, GH_MIN(magnitude(counts[i] - self->counts[i]), MANY));
  feel(self, effects);
  uint64_t collections = counts[GH_COUNT_COLLECTIONS] - self->counts[GH_COUNT_COLLECTIONS];
  self->collections += (uint32_t)collections;
  if (op->code >= GH_OP_URGE && op->code < GH_OP_FAIL_NONE)
    self->threats |= 1U << (op->code - GH_OP_URGE);
  else if (op->code == GH_OP_FAIL_NONE || collections > 0 ||
           counts[GH_COUNT_REFUSED] > self->counts[GH_COUNT_REFUSED])
    self->threats = 0;
  self->steps = collections > 0 ? 0 : self->steps + (op->code == GH_OP_STEP ? op->number : 0);
  feel(self, join(self->situation,
                  magnitude(counts[GH_COUNT_CHECKPOINTS] - self->counts[GH_COUNT_CHECKPOINTS])));
}

void sense_new_heap(sensor *self) {
  self->lives.count = 0;
  self->steps = self->threats = 0;
}

void sensor_free(sensor *self) {
  free(self->lives.items);
}
