/* Mutators with the shape of real programs, over objects with two links. They read the structure
 * from the ghost graph. An allocation that fails makes them let go of what they have. */
#include "mutator.h"

enum { LEFT, RIGHT };

typedef struct program {
  mutator *mutator;
  dice *luck;
  uint32_t kind;
  gh_links links;
  uint32_t size;
  uint32_t count; /* of the objects in the structure, roughly */
} program;

uint32_t linkable_kinds(const gh_collector *collector) {
  uint32_t kinds = 0;
  gh_links links;
  for (size_t i = 0; i < collector->kinds.count; i++)
    kinds |= (uint32_t)gh_find_links(&collector->kinds.items[i], &links) << i;
  return kinds;
}

static gh_node node_in(const program *self, gh_slot slot) {
  return self->mutator->picker.graph->roots.items[slot].node;
}

static gh_node child_of(const program *self, gh_slot slot, int side) {
  const gh_graph *graph = self->mutator->picker.graph;
  return gh_graph_fields(graph, node_in(self, slot))[self->links.fields[side]].node;
}

static gh_slot nil(const program *self) {
  return nil_slot_of(self->mutator->picker.header);
}

static bool make(program *self, gh_slot target) {
  gh_op op = {GH_OP_NEW, target, .choice = self->kind, .number = self->links.length};
  return attempt(self->mutator, op) && node_in(self, target) != GH_NO_ABS;
}

static bool get(program *self, gh_slot target, gh_slot holder, int side) {
  gh_place place = {holder, GH_FIELD, self->links.fields[side]};
  return attempt(self->mutator, (gh_op){GH_OP_LOAD, .target = target, .place = place});
}

static void put(program *self, gh_slot holder, int side, gh_slot source) {
  gh_place place = {holder, GH_FIELD, self->links.fields[side]};
  attempt(self->mutator, (gh_op){GH_OP_STORE, .source = source, .place = place});
}

static void move(program *self, gh_slot target, gh_slot source) {
  copy_root(self->mutator, target, source);
}

/* Bottom up, with the registers from `slot` on as its stack. */
static bool make_tree(program *self, gh_slot slot, uint32_t depth) {
  if (depth == 0)
    return make(self, slot);
  if (!make_tree(self, slot, depth - 1) || !make_tree(self, slot + 1, depth - 1) ||
      !make(self, slot + 2))
    return false;
  put(self, slot + 2, LEFT, slot);
  put(self, slot + 2, RIGHT, slot + 1);
  move(self, slot, slot + 2);
  return true;
}

/* One tree that lives long, and many that die young. Some of those are grafted onto it. */
static bool grow_trees(program *self) {
  enum { OLD, YOUNG, DEEPEST = PROGRAM_ROOTS - 3 };
  uint32_t depth = GH_MIN(30 - (uint32_t)__builtin_clz(self->size), DEEPEST);
  if (node_in(self, OLD) == GH_NO_ABS)
    return make_tree(self, OLD, depth);
  if (!make_tree(self, YOUNG, roll_below(self->luck, depth + 1)))
    return false;
  if (one_in(self->luck, 4)) {
    get(self, YOUNG + 1, OLD, (int)roll_below(self->luck, 2));
    put(self, YOUNG + 1, (int)roll_below(self->luck, 2), YOUNG);
  }
  return true;
}

/* On which side of `pivot` a node belongs. Its key is a hash of its number. */
static int side_of(gh_node node, gh_node pivot) {
  return roll(&(dice){node}) > roll(&(dice){pivot});
}

/* Inserts at the root by splaying from the top down. The nodes on either side of the new key are
 * hung under its two tails. When the tree is big enough, half of it is cut off. */
static bool splay_insert(program *self) {
  enum { ROOT, REST, CHILD, GRANDCHILD, TAILS };
  int open_side[] = {LEFT, RIGHT};
  move(self, REST, ROOT);
  if (!make(self, ROOT))
    return false;
  move(self, TAILS + LEFT, ROOT);
  move(self, TAILS + RIGHT, ROOT);
  while (node_in(self, REST) != GH_NO_ABS && self->mutator->ops_left > 0) {
    int way = side_of(node_in(self, ROOT), node_in(self, REST));
    gh_node child = child_of(self, REST, way);
    if (child != GH_NO_ABS && side_of(node_in(self, ROOT), child) == way) {
      get(self, CHILD, REST, way);
      get(self, GRANDCHILD, CHILD, !way);
      put(self, REST, way, GRANDCHILD);
      put(self, CHILD, !way, REST);
      move(self, REST, CHILD);
    }
    gh_slot tail = TAILS + (gh_slot)!way;
    put(self, tail, open_side[!way], REST);
    move(self, tail, REST);
    open_side[!way] = way;
    get(self, REST, REST, way);
  }
  put(self, TAILS + LEFT, open_side[LEFT], nil(self));
  put(self, TAILS + RIGHT, open_side[RIGHT], nil(self));
  if (++self->count > self->size) {
    put(self, ROOT, (int)roll_below(self->luck, 2), nil(self));
    self->count /= 2;
  }
  return true;
}

/* Old objects point to young ones, and die first. */
static bool cycle_queue(program *self) {
  enum { HEAD, TAIL, FRESH };
  if (!make(self, FRESH))
    return false;
  if (node_in(self, HEAD) == GH_NO_ABS)
    move(self, HEAD, FRESH);
  else
    put(self, TAIL, LEFT, FRESH);
  move(self, TAIL, FRESH);
  if (self->count < self->size)
    self->count++;
  else
    get(self, HEAD, HEAD, LEFT);
  return true;
}

/* Grows a chain at its head. At full length it is walked part of the way, and cut there. */
static bool lengthen_chain(program *self) {
  enum { HEAD, CURSOR };
  if (!make(self, CURSOR))
    return false;
  put(self, CURSOR, RIGHT, HEAD);
  move(self, HEAD, CURSOR);
  if (++self->count < self->size)
    return true;
  self->count = 1 + roll_below(self->luck, self->size);
  for (uint32_t i = 1; i < self->count; i++)
    get(self, CURSOR, CURSOR, RIGHT);
  put(self, CURSOR, RIGHT, nil(self));
  return true;
}

static void let_go(program *self) {
  for (gh_slot slot = 0; slot < PROGRAM_ROOTS; slot++)
    if (slot == 0 || node_in(self, slot) != GH_NO_ABS)
      unroot(self->mutator, slot);
  attempt(self->mutator, (gh_op){.code = GH_OP_COLLECT});
  self->count = 0;
}

void run_program_shaped(mutator *self, workload shape, uint32_t size) {
  static bool (*const rounds[])(program *) = {[WORKLOAD_TREES] = grow_trees,
                                              [WORKLOAD_SPLAY] = splay_insert,
                                              [WORKLOAD_QUEUE] = cycle_queue,
                                              [WORKLOAD_CHAIN] = lengthen_chain};
  const gh_collector *collector = self->picker.header->collector;
  dice *luck = &self->picker.dice;
  program own = {self, luck, roll_bit(luck, linkable_kinds(collector)), .size = size};
  gh_find_links(&collector->kinds.items[own.kind], &own.links);
  while (self->ops_left > 0) {
    if (!rounds[shape](&own))
      let_go(&own);
    if (one_in(luck, 2))
      attempt(self, pick_op(&self->picker, GH_OP_STEP));
    if (one_in(luck, size))
      attempt(self, (gh_op){.code = GH_OP_COLLECT});
  }
}
