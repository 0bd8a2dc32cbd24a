/* The generational collector and its remembered set, built with GH_NO_GHOST and with no host. */
#include "../generational/generational.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(generational, .timeout = 60);

enum { OLD_WORDS = 512, NURSERY_WORDS = 64, HEAP_WORDS = OLD_WORDS + 2 * NURSERY_WORDS };
enum { ROOTS = 8, LARGE = 24, PAIR_WORDS = 5 };

static const descriptor vector = {.rank = 1, .record_bytes = 8, .pointers = {MAP_DENSE, {0x1}}};

static struct {
  word heap[HEAP_WORDS];
  word colors[COLOR_TABLE_WORDS(HEAP_WORDS)];
  uint8_t ages[2 * NURSERY_WORDS];
  word bitmap[REMEMBERED_BITMAP_WORDS(OLD_WORDS)];
  uintptr_t list[2];
  uintptr_t mark_stack[1];
} memory;

static void *roots[ROOTS];
static generational heap;

static void start(size_t promotion_age) {
  static const uint8_t all_pointers = 0xff;
  static const segment globals = {roots, ROOTS, &all_pointers};
  static const root_set just_globals = {.segments = &globals, .segment_count = 1};
  memset(&memory, 0xa5, sizeof memory);
  generational_memory given = {
      .whole = {memory.heap, HEAP_WORDS, memory.colors, memory.mark_stack, 1},
      .nursery_words = NURSERY_WORDS,
      .ages = memory.ages,
      .remembered_bitmap = memory.bitmap,
      .remembered_list = memory.list,
      .remembered_capacity = 2};
  generational_create(&heap, given, (generational_policy){promotion_age, LARGE}, &just_globals,
                      NULL);
}

static object *make(uint32_t length, word hash) {
  object *fresh = generational_allocate(&heap, &vector, &length);
  if (fresh)
    *object_hash(fresh) = hash;
  return fresh;
}

static void **fields_of(void *holder) {
  return object_records(holder);
}

static bool is_young(const void *reference) {
  return nursery_holds(&heap.young, reference);
}

Test(generational, promotes_at_the_age_that_it_is_given) {
  for (size_t age = 1; age <= UINT8_MAX; age += 127) {
    start(age);
    roots[0] = make(2, 7);
    for (size_t survived = 0; survived < age; survived++) {
      cr_assert(is_young(roots[0]));
      generational_collect_minor(&heap);
    }
    cr_assert_not(is_young(roots[0]));
    cr_assert_eq(*object_hash(roots[0]), 7);
  }
}

Test(generational, makes_a_large_object_old) {
  start(2);
  cr_assert(is_young(make(LARGE - 4, 0)));
  cr_assert_not(is_young(make(LARGE - 3, 0)));
  cr_assert_null(make(OLD_WORDS, 0));
}

Test(generational, remembers_an_edge_that_promotion_makes) {
  start(2);
  roots[0] = make(2, 0);
  generational_collect_minor(&heap);
  object *child = make(2, 7);
  generational_store(&heap, roots[0], fields_of(roots[0]), child);
  generational_collect_minor(&heap);
  cr_assert(!is_young(roots[0]) && is_young(*fields_of(roots[0])));
  generational_collect_minor(&heap);
  cr_assert_eq(heap.latest.holders, 1);
  cr_assert_not(is_young(*fields_of(roots[0])));
  cr_assert_eq(*object_hash(*fields_of(roots[0])), 7);
}

Test(generational, fills_both_generations_and_recovers) {
  start(1);
  for (int round = 0; round < 2; round++) {
    word length = 0;
    for (object *link; (link = make(2, length)); length++) {
      *fields_of(link) = roots[0];
      roots[0] = link;
    }
    cr_assert_eq(length, OLD_WORDS / PAIR_WORDS + NURSERY_WORDS / PAIR_WORDS);
    for (; roots[0]; roots[0] = *fields_of(roots[0]))
      cr_assert_eq(*object_hash(roots[0]), --length);
    cr_assert_eq(length, 0);
  }
}

/* Otherwise a program that asks for collections would copy the same stalled objects for ever. */
Test(generational, follows_a_failed_promotion_with_a_major_collection) {
  start(1);
  cr_assert_not_null(make(OLD_WORDS - 3, 0));
  roots[0] = make(2, 0);
  generational_collect(&heap);
  cr_assert(is_young(roots[0]));
  generational_collect(&heap);
  cr_assert_not(is_young(roots[0]));
}

static void count_member(void *counts, object *member) {
  ((int *)counts)[block_of(member) - memory.heap]++;
}

Test(generational, a_remembered_set_gives_back_each_member_once) {
  unsigned seed = 1;
  remembered_set set;
  remembered_set_create(&set, (chunk){memory.heap, memory.heap + OLD_WORDS}, memory.bitmap,
                        memory.list, 2, NULL);
  for (int round = 0; round < 500; round++) {
    int added[OLD_WORDS] = {0};
    int received[OLD_WORDS] = {0};
    size_t members = 0;
    for (int i = 0; i < round % 50; i++) {
      int place = rand_r(&seed) % (OLD_WORDS >> round % 8);
      members += !added[place];
      added[place] = 1;
      remembered_set_add(&set, object_in(memory.heap + place));
    }
    cr_assert_eq(remembered_set_drain(&set, count_member, received), members);
    cr_assert_arr_eq(received, added, sizeof added);
  }
}
