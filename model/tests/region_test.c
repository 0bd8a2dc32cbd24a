#include "../ghost/region.h"
#include "testing.h"

enum { ADDRESSES = 200, ROUNDS = 40, CHANGES = 400 };

/* A region the slow way. */
typedef struct table {
  uintptr_t addresses[ADDRESSES];
  gh_node nodes[ADDRESSES];
} table;

/* Dense, sparse, unaligned, and at both ends of the address space. */
static table make_table(uint32_t round) {
  static const uintptr_t bases[] = {8, 0x200000000000, UINTPTR_MAX - 7 - 8 * (uintptr_t)ADDRESSES};
  static const uintptr_t strides[] = {8, 24, 3, 4096, (uintptr_t)1 << 33};
  table result = {0};
  for (size_t i = 0; i < ADDRESSES; i++) {
    uintptr_t base = bases[round % 2 ? draw_below(3) : round % 3];
    result.addresses[i] = base + i * (base > INTPTR_MAX ? 8 : strides[round % 5]);
  }
  return result;
}

static bool locates_rightly(const gh_region *region, const table *oracle, gh_node node) {
  uintptr_t address = gh_region_locate(region, node);
  bool mapped = false;
  for (size_t i = 0; i < ADDRESSES; i++)
    mapped |= oracle->nodes[i] == node;
  return mapped ? gh_region_get(region, address) == node : address == 0;
}

static bool agrees(const gh_region *region, const table *oracle) {
  size_t count = 0;
  uintptr_t sum = 0;
  bool same = true;
  for (size_t i = 0; i < ADDRESSES; i++) {
    same &= gh_region_get(region, oracle->addresses[i]) == oracle->nodes[i];
    same &= locates_rightly(region, oracle, (gh_node)i + 1);
    count += oracle->nodes[i] != GH_NO_ABS;
    sum += oracle->nodes[i] != GH_NO_ABS ? oracle->addresses[i] : 0;
  }
  same &= region->count == count;
  for (gh_region_cursor member = gh_region_start(region); gh_region_next(&member); count--)
    sum -= member.address;
  return same && count == 0 && sum == 0;
}

static bool change_both(gh_region *region, table *oracle) {
  bool same = true;
  for (int change = 0; change < CHANGES; change++) {
    size_t i = draw_below(ADDRESSES);
    gh_node node = draw_below(3) ? 1 + draw_below(ADDRESSES) : GH_NO_ABS;
    same &= gh_region_set(region, oracle->addresses[i], node) == oracle->nodes[i];
    oracle->nodes[i] = node;
  }
  return same && agrees(region, oracle);
}

Test(region, agrees_with_a_table_when_changed_copied_and_cleared) {
  gh_region region = {0};
  gh_region copy = {0};
  for (uint32_t round = 0; round < ROUNDS; round++) {
    table oracle = make_table(round);
    gh_region_clear(&region);
    cr_assert(agrees(&region, &oracle), "cleared, in round %u", round);
    cr_assert(change_both(&region, &oracle), "changed, in round %u", round);
    gh_region_assign(&copy, &region);
    table copied = oracle;
    cr_assert(change_both(&copy, &copied), "the copy, in round %u", round);
    cr_assert(agrees(&region, &oracle), "the original, in round %u", round);
  }
  gh_region_free(&region);
  gh_region_free(&copy);
}

Test(region, can_be_emptied_while_it_is_walked) {
  gh_region region = {0};
  for (gh_node count = 1; count < 200; count++) {
    for (gh_node node = 1; node <= count; node++)
      gh_region_set(&region, (uintptr_t)node << (draw_below(4) ? 3 : 30), node);
    gh_node visited = 0;
    for (gh_region_cursor member = gh_region_start(&region); gh_region_next(&member); visited++)
      gh_region_set(&region, member.address, GH_NO_ABS);
    cr_assert_eq(visited, count);
    cr_assert_eq(region.count, 0);
  }
  gh_region_free(&region);
}

Test(region, never_maps_nil) {
  gh_region region = {0};
  for (gh_node node = 1; node < 100; node++) {
    gh_region_set(&region, (uintptr_t)node << (node < 50 ? 3 : 40), node);
    cr_assert_eq(gh_region_get(&region, 0), GH_NO_ABS);
  }
  gh_region_free(&region);
}
