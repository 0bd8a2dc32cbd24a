/* refcount as a program would use it, at sizes and in ways that a trace does not reach. */
#include "../refcount/refcount.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { MILLION = 1000000, CELL_WORDS = 4 };

static const descriptor cell = {.record_bytes = 16, .pointers = {MAP_DENSE, {0x3}}};
static const descriptor weak = {
    .record_bytes = 16, .role = WEAK_REFERENCE, .pointers = {MAP_DENSE, {0x3}}};

static refcount heap;
static refcount_memory memory;
static void *head;
static void *cursor;
static size_t finalized;

static void *rubbish(size_t bytes) {
  void *block = malloc(bytes);
  cr_assert_not_null(block);
  return memset(block, 0xa5, bytes);
}

static void open_heap(size_t cells, refcount_action *finalize) {
  static uintptr_t worklist[64];
  static object *candidates[1];
  size_t words = cells * CELL_WORDS;
  memory = (refcount_memory){{rubbish(words * sizeof(word)), words,
                              rubbish(COLOR_TABLE_WORDS(words) * sizeof(word)), worklist, 64},
                             rubbish(TALLY_COUNT(words) * sizeof(tally)),
                             candidates,
                             1};
  refcount_create(&heap, memory, finalize, NULL);
}

static void close_heap(void) {
  free(memory.marked.heap);
  free(memory.marked.colors);
  free(memory.tallies);
}

TestSuite(refcount, .fini = close_heap);

static void **fields(void *holder) {
  return object_records(holder);
}

static void set(void **slot, void *value) {
  refcount_assign(&heap, slot, value);
}

static void make(void **slot, const descriptor *type) {
  static const uint32_t no_extents[1];
  void *fresh = refcount_allocate(&heap, type, no_extents);
  if (!fresh)
    cr_assert_fail("the heap is full");
  set(slot, fresh);
  set(&fresh, NULL);
}

/* Leaves `cursor` at the last cell. */
static void make_chain(size_t cells, bool with_finalizers) {
  void **link = &head;
  for (size_t i = 0; i < cells; i++, link = fields(cursor)) {
    make(link, &cell);
    set(&cursor, *link);
    if (with_finalizers)
      refcount_attach_finalizer(&heap, cursor);
  }
}

static void let_go(void) {
  set(&cursor, NULL);
  set(&head, NULL);
}

static bool is_empty(void) {
  return heap.free.wilderness.start == heap.arena.start;
}

static void count(refcount *self, object *dead) {
  (void)self, (void)dead;
  finalized++;
}

Test(refcount, a_chain_of_a_million_dies_at_once) {
  open_heap(MILLION, NULL);
  make_chain(MILLION, false);
  let_go();
  cr_expect(is_empty());
}

Test(refcount, a_long_ring_is_finalized_and_freed_by_one_collection) {
  open_heap(MILLION / 5, count);
  make_chain(MILLION / 5, true);
  set(fields(cursor), head);
  let_go();
  cr_expect_eq(finalized, 0);
  refcount_collect(&heap);
  cr_expect_eq(finalized, MILLION / 5);
  cr_expect(is_empty());
}

static void cut_chain(refcount *self, object *dead) {
  size_t before = ++finalized;
  refcount_assign(self, fields(dead), NULL);
  if (finalized != before)
    cr_assert_fail("one finalizer ran inside another");
}

Test(refcount, finalizers_that_set_each_other_off_do_not_nest) {
  open_heap(10000, cut_chain);
  make_chain(10000, true);
  let_go();
  cr_expect_eq(finalized, 10000);
  cr_expect(is_empty());
}

static void make_dead_cycle(refcount *self, object *dead) {
  count(self, dead);
  make_chain(1, true);
  set(fields(head), head);
  let_go();
}

Test(refcount, a_collection_ends_although_each_finalizer_makes_another) {
  open_heap(8, make_dead_cycle);
  make_dead_cycle(&heap, NULL);
  finalized = 0;
  refcount_collect(&heap);
  cr_expect_eq(finalized, 2);
}

Test(refcount, a_death_clears_just_the_weak_references_that_still_lead_to_it) {
  enum { WATCHERS = 9 };
  void *watchers[WATCHERS] = {0};
  open_heap(WATCHERS + 2, NULL);
  make(&head, &cell);
  make(&cursor, &cell);
  for (size_t i = 0; i < WATCHERS; i++) {
    make(&watchers[i], &weak);
    refcount_assign_weak(&heap, watchers[i], head);
  }
  for (size_t i = 0; i < WATCHERS; i += 4)
    refcount_assign_weak(&heap, watchers[i], cursor);
  set(&head, NULL);
  for (size_t i = 0; i < WATCHERS; i++)
    cr_expect_eq(*refcount_weak_field(watchers[i]), i % 4 == 0 ? cursor : NULL);
}
