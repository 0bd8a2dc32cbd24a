#include "live.h"

#include "mutator.h"

#include <inttypes.h>

enum { FRESH, FIRST_CHILD, SECOND_CHILD };
/* An incremental collector is stepped through the last few rounds before its cycle is finished. */
enum { STEPPED_ROUNDS = 16 };
enum { OPS_PER_OBJECT = 64, SHORTEST_TRACE = 1 << 18 };

bool make_room_for(trace_header *header, population objects, gh_error *error) {
  const gh_collector *collector = header->collector;
  if (linkable_kinds(collector) == 0)
    return gh_fail(error, "--live needs a kind with two strong pointer fields, and %s has none",
                   collector->name);
  header->settings[SETTING_ROOTS] =
      GH_MAX(header->settings[SETTING_ROOTS], GH_FIRST_FILLED + objects.count);
  for (size_t i = 0; i < setting_count(collector); i++) {
    gh_setting size = setting_at(collector, i);
    if (!is_free_setting(header, i) || size.per_live_object == 0)
      continue;
    uint64_t most = (size.max - size.standard) / size.per_live_object;
    if (objects.count > most)
      return gh_fail(error, "--live can be at most %" PRIu64 " for %s, by its setting '%s'", most,
                     collector->name, size.name);
    header->settings[i] = size.standard + size.per_live_object * objects.count;
  }
  return true;
}

uint64_t live_trace_length(population objects) {
  return GH_MAX(OPS_PER_OBJECT * objects.count, SHORTEST_TRACE);
}

gh_op filling_for(const gh_collector *collector, population objects) {
  return (gh_op){objects.random ? GH_OP_FILL_RANDOM : GH_OP_FILL_TREE,
                 .choice = (uint32_t)__builtin_ctz(linkable_kinds(collector)),
                 .number = objects.count};
}

typedef struct keeper {
  dice luck;
  population objects;
  bool *written;
  const gh_graph *graph;
  gh_slot nil;
  uint32_t kind;
  gh_links links;
  op_sink *sink;
  void *context;
  bool wanted;
} keeper;

/* Every operation here applies, since each register from GH_FIRST_FILLED on keeps an object. */
static void emit(keeper *self, gh_op op) {
  self->wanted = self->wanted && self->sink(self->context, &op);
}

static gh_slot anyone(keeper *self) {
  return GH_FIRST_FILLED + roll_below(&self->luck, (uint32_t)self->objects.count);
}

static gh_node node_in(const keeper *self, gh_slot slot) {
  return self->graph->roots.items[slot].node;
}

static void get(keeper *self, gh_slot target, gh_slot holder, uint32_t side) {
  gh_place place = {holder, GH_FIELD, self->links.fields[side]};
  emit(self, (gh_op){GH_OP_LOAD, .target = target, .place = place});
}

static void put(keeper *self, gh_slot holder, uint32_t side, gh_slot source) {
  gh_place place = {holder, GH_FIELD, self->links.fields[side]};
  if (holder >= GH_FIRST_FILLED && self->wanted)
    self->written[holder - GH_FIRST_FILLED] = true;
  emit(self, (gh_op){GH_OP_STORE, .source = source, .place = place});
}

static void relink_parent(keeper *self, gh_slot slot) {
  gh_slot parent = GH_FIRST_FILLED + (slot - GH_FIRST_FILLED - 1) / 2;
  gh_node left = gh_graph_fields(self->graph, node_in(self, parent))[self->links.fields[0]].node;
  put(self, parent, left != node_in(self, slot), FRESH);
}

/* A new object takes over an old one's links and register. In a random graph the old one may still
 * be pointed to, so it is emptied, or it would keep all of history alive. */
static void replace(keeper *self, gh_slot slot) {
  emit(self, (gh_op){GH_OP_NEW, FRESH, .choice = self->kind, .number = self->links.length});
  if (node_in(self, FRESH) == GH_NO_ABS)
    return;
  for (uint32_t side = 0; side < 2; side++) {
    get(self, FIRST_CHILD, slot, side);
    put(self, FRESH, side, FIRST_CHILD);
    if (self->objects.random)
      put(self, slot, side, self->nil);
  }
  if (!self->objects.random && slot > GH_FIRST_FILLED)
    relink_parent(self, slot);
  emit(self, (gh_op){GH_OP_COPY, .target = slot, .source = FRESH});
}

/* A tree stays a tree when the children change places. */
static void rewire(keeper *self, gh_slot slot) {
  get(self, FIRST_CHILD, slot, 0);
  get(self, SECOND_CHILD, slot, 1);
  put(self, slot, 0, self->objects.random ? anyone(self) : SECOND_CHILD);
  put(self, slot, 1, self->objects.random ? anyone(self) : FIRST_CHILD);
}

/* Steps after the end of a cycle would be more collections. */
static bool is_in_that_cycle(const gh_checker *checker, const gh_tally *tally,
                             uint64_t collections) {
  return tally->counts[GH_COUNT_COLLECTIONS] == collections ||
         gh_checker_phase(checker) == GH_SWEEPING;
}

void generate_live_ops(dice luck, population objects, bool *written, const trace_header *header,
                       const gh_checker *checker, const gh_tally *tally, op_sink *sink,
                       void *context) {
  keeper self = {luck, objects, .sink = sink, .context = context, .wanted = true};
  self.written = written;
  self.graph = &gh_checker_state(checker)->graph;
  self.nil = nil_slot_of(header);
  self.kind = filling_for(header->collector, objects).choice;
  gh_find_links(&header->collector->kinds.items[self.kind], &self.links);
  bool steps = header->collector->step;
  uint64_t cycle = 2 * objects.count;
  uint64_t collections = 0; /* as the stepping began */
  for (uint64_t round = 1; self.wanted; round++) {
    (round % 2 ? replace : rewire)(&self, anyone(&self));
    uint64_t left = cycle - round % cycle;
    if (left == cycle - 1 && round > 1 && header->collector->compact)
      emit(&self, (gh_op){.code = GH_OP_COMPACT});
    if (left == GH_MIN(STEPPED_ROUNDS, cycle - 1))
      collections = tally->counts[GH_COUNT_COLLECTIONS];
    if (left == cycle)
      emit(&self, (gh_op){.code = steps ? GH_OP_FINISH : GH_OP_COLLECT});
    else if (steps && left <= STEPPED_ROUNDS && is_in_that_cycle(checker, tally, collections))
      emit(&self, (gh_op){GH_OP_STEP, .number = 1 + objects.count / STEPPED_ROUNDS});
  }
}
