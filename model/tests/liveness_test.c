#include "../ghost/graph.h"
#include "../ghost/liveness.h"
#include "testing.h"

enum { NODES = 14, FIELDS = 2, ROOTS = 2, ROUNDS = 3000 };
enum { STRONG, WEAK, METATABLE };
enum { MUST = GH_NODE_MUST_LIVE, MAY = GH_NODE_MAY_LIVE };

/* The first four kinds are numbered by their weakness. */
enum { WEAKNESSES = 4, CHANGEABLE = WEAKNESSES };
#define KIND(edges_, weakness_)                                                                    \
  { .head = "pp", .element = "", .edges = (edges_), .weakness = (weakness_), .keyed = true }
static const gh_kind kinds[] = {KIND(3, 0), KIND(3, 1), KIND(3, 2), KIND(3, 3),
                                KIND(1 << METATABLE, 0)};
static const gh_edge edges[] = {[WEAK] = {.weak = true}, [METATABLE] = {.sets_weakness = true}};

static gh_collector collector = {.kinds = GH_LIST(kinds), .edges = GH_LIST(edges)};
static gh_graph graph;
static gh_builder builder;

static void start_graph(uint32_t traits) {
  collector.traits = traits;
  if (!builder.graph)
    gh_builder_init(&builder, &graph, &collector, ROOTS);
  gh_builder_reset(&builder);
}

static void set_root(gh_slot slot, gh_node target) {
  gh_set_root(&builder, slot, (gh_value){.node = target});
}

static void set_field(gh_node node, uint32_t field, gh_node target) {
  gh_set_field(&builder, node, field, (gh_value){.node = target});
}

static void add_entry(gh_node node, gh_node key, gh_node value) {
  set_field(node, gh_add_entry(&builder, node, key), value);
}

static bool is_live(gh_node node, uint8_t bound) {
  gh_mark_live(&graph, bound);
  return graph.nodes.items[node].flags & bound;
}

/* The oracle: each rule says that if two nodes live, so does a third. Node zero always lives. */
typedef struct rule {
  gh_node holder;
  gh_node condition;
  gh_node target;
} rule;

typedef struct oracle {
  rule items[NODES * 10];
  size_t count;
} oracle;

static void add_rule(oracle *rules, gh_node holder, gh_node condition, gh_node target) {
  rules->items[rules->count++] = (rule){holder, condition, target};
}

static uint32_t closure(const oracle *rules) {
  uint32_t live = 1;
  for (int pass = 0; pass < NODES; pass++)
    for (const rule *next = rules->items; next < rules->items + rules->count; next++)
      live |= (live >> next->holder & live >> next->condition & 1) << next->target;
  return live;
}

static gh_node draw_target(void) {
  return draw_below(2) ? 1 + draw_below(NODES) : GH_NO_ABS;
}

static void draw_entry(gh_node node, uint32_t weakness, uint8_t bound, oracle *rules) {
  gh_node key = 1 + draw_below(NODES);
  gh_node value = 1 + draw_below(NODES);
  add_entry(node, key, value);
  if (weakness == 0) {
    add_rule(rules, node, 0, key);
    add_rule(rules, node, 0, value);
  } else if (weakness == GH_WEAK_KEYS) {
    add_rule(rules, node, bound == MUST || graph.rules.ephemerons ? key : 0, value);
  } else if (weakness == GH_WEAK_VALUES) {
    add_rule(rules, node, bound == MUST ? value : 0, key);
  }
}

static void draw_graph(uint8_t bound, oracle *rules) {
  for (int i = 0; i < NODES; i++)
    gh_add_node(&builder, draw_below(WEAKNESSES), 0);
  for (gh_slot slot = 0; slot < ROOTS; slot++) {
    add_rule(rules, 0, 0, 1 + slot);
    set_root(slot, 1 + slot);
  }
  for (gh_node node = 1; node <= NODES; node++) {
    uint32_t weakness = graph.nodes.items[node].kind;
    for (uint32_t field = 0; field <= FIELDS + WEAK; field++) {
      gh_node target = draw_target();
      set_field(node, field, target);
      if (field < FIELDS ? !(weakness & GH_WEAK_VALUES) : field == FIELDS + STRONG)
        add_rule(rules, node, 0, target);
    }
    for (uint32_t entries = draw_below(3); entries > 0; entries--)
      draw_entry(node, weakness, bound, rules);
  }
}

Test(liveness, both_bounds_agree_with_a_fixed_point_of_the_rules) {
  for (int round = 0; round < ROUNDS; round++) {
    uint8_t bound = round & 1 ? MUST : MAY;
    oracle rules = {0};
    start_graph(round & 2 ? GH_EPHEMERONS : 0);
    draw_graph(bound, &rules);
    uint32_t live = 1;
    bool nested = true;
    for (gh_node node = 1; node <= NODES; node++) {
      live |= (uint32_t)is_live(node, bound) << node;
      nested &= !is_live(node, MUST) || is_live(node, MAY);
    }
    cr_assert(live == closure(&rules) && nested, "round %d: %x, not %x", round, live,
              closure(&rules));
  }
}

Test(liveness, a_long_chain_of_ephemerons_lives_and_dies_with_its_first_key) {
  enum { LINKS = 50000 };
  start_graph(GH_EPHEMERONS);
  gh_node table = gh_add_node(&builder, GH_WEAK_KEYS, 0);
  gh_node last = gh_add_node(&builder, 0, 0);
  for (int i = 0; i < LINKS; i++)
    gh_add_node(&builder, 0, 0);
  for (gh_node value = last; value < last + LINKS; value++)
    add_entry(table, value + 1, value);
  set_root(0, table);
  set_root(1, last + LINKS);
  cr_expect(is_live(last, MUST));
  cr_expect_not(gh_may_clear(&graph, table, gh_fixed_field_count(&builder, table)));
  set_root(1, GH_NO_ABS);
  cr_expect_not(is_live(last, MAY));
  cr_expect(gh_may_clear(&graph, table, gh_fixed_field_count(&builder, table)));
}

Test(liveness, a_change_of_weakness_may_lag_until_the_cycle_ends) {
  start_graph(0);
  gh_node table = gh_add_node(&builder, CHANGEABLE, 0);
  gh_node metatable = gh_add_node(&builder, GH_WEAK_VALUES, 0);
  gh_node value = gh_add_node(&builder, 0, 0);
  set_root(0, table);
  set_field(table, 0, value);
  cr_expect(is_live(value, MUST) && !gh_may_clear(&graph, table, 0));
  set_field(table, FIELDS, metatable);
  cr_expect(!is_live(value, MUST) && is_live(value, MAY) && gh_may_clear(&graph, table, 0));
  gh_settle_weakness(&builder);
  cr_expect_not(is_live(value, MAY));
  set_field(table, FIELDS, GH_NO_ABS);
  cr_expect(!is_live(value, MUST) && is_live(value, MAY));
  gh_settle_weakness(&builder);
  cr_expect(is_live(value, MUST));
}

Test(liveness, reclaiming_keeps_what_a_weak_edge_leads_to_and_reuses_the_rest) {
  start_graph(0);
  gh_node garbage = gh_add_node(&builder, 0, 0);
  gh_node holder = gh_add_node(&builder, 0, 0);
  gh_node weakly_held = gh_add_node(&builder, 0, 0);
  set_root(0, holder);
  set_field(holder, FIELDS + WEAK, weakly_held);
  set_field(garbage, 0, holder);
  gh_reclaim(&builder, false);
  cr_expect_eq(gh_graph_fields(&graph, holder)[FIELDS + WEAK].node, weakly_held);
  cr_expect_eq(gh_add_node(&builder, 0, 0), garbage);
  cr_expect_eq(gh_graph_fields(&graph, garbage)[0].node, GH_NO_ABS);
  cr_expect_eq(gh_add_node(&builder, 0, 0), weakly_held + 1);
}
