/* The heap of `slots` as an interpreter would use it. It is built with GH_NO_GHOST and the host is
 * NULL, so a ghost call or a test for a fault that was left in the code would crash. */
#include "../slots/slots.h"

#include "testing.h"

#include <stdlib.h>

enum { GLOBAL_COUNT = 16, EMPTY_ARRAY_BYTES = 24, PAIR_BYTES = 48 };

typedef struct ledger {
  size_t calls;
  size_t failing_call; /* counted from one */
  size_t blocks;
} ledger;

static ledger books;
static slots *heap;
static value *globals;

static void *counted_allocate(void *context, size_t bytes) {
  ledger *self = context;
  if (++self->calls == self->failing_call)
    return NULL;
  self->blocks++;
  return malloc(bytes);
}

static void counted_free(void *context, void *memory) {
  ((ledger *)context)->blocks -= memory != NULL;
  free(memory);
}

static slots_config roomy(void) {
  return (slots_config){{counted_allocate, counted_free, &books},
                        .slot_count = 1000,
                        .generations = UINT32_MAX,
                        .limit = 1 << 16,
                        .floor = 1 << 10,
                        .worklist = 2,
                        .root_words = {[GLOBAL_VARIABLES] = GLOBAL_COUNT, [TEMPORARIES] = 4}};
}

static void open_with(slots_config config) {
  heap = slots_open(config, NULL);
  cr_assert_not_null(heap);
  globals = slots_push(heap, GLOBAL_VARIABLES, GLOBAL_COUNT);
}

static void close_heap(void) {
  slots_close(heap);
}

TestSuite(slots, .fini = close_heap, .timeout = 60);

static value make(shape wanted) {
  value fresh;
  cr_assert_eq(slots_new(heap, wanted, &fresh), SLOTS_OK);
  return fresh;
}

static slots_status read_first(value holder) {
  value result;
  return slots_get(heap, holder, 0, &result);
}

/* Every handle that was ever given out leads to its own object, or is stale for good. */
Test(slots, a_handle_is_never_taken_for_another_object) {
  enum { COUNT = 600 };
  static value handles[COUNT];
  static bool was_stale[COUNT];
  open_with(roomy());
  size_t stale = 0;
  for (int64_t made = 0; made < COUNT; made++) {
    handles[made] = globals[draw_below(GLOBAL_COUNT)] = make(array_shape(1 + draw_below(40)));
    cr_assert_eq(slots_set(heap, handles[made], 0, integer_value(-made)), SLOTS_OK);
    stale = 0;
    for (int64_t i = 0; i <= made; i++) {
      value number;
      slots_status status = slots_get(heap, handles[i], 0, &number);
      if (status != SLOTS_STALE && (was_stale[i] || integer_in(number) != -i))
        cr_assert_fail("handle %d leads to object %d", (int)i, (int)-integer_in(number));
      stale += was_stale[i] = status == SLOTS_STALE;
    }
    cr_assert_neq(read_first(globals[draw_below(GLOBAL_COUNT)]), SLOTS_STALE);
  }
  cr_assert_gt(stale, COUNT - 4 * GLOBAL_COUNT);
}

Test(slots, a_slot_is_retired_after_its_last_generation) {
  slots_config config = roomy();
  config.slot_count = 1;
  config.generations = 2;
  open_with(config);
  value first = make(upvalue_shape());
  value second = make(upvalue_shape());
  cr_assert_eq(read_first(first), SLOTS_STALE);
  cr_assert_eq(read_first(second), SLOTS_OK);
  cr_assert_eq(slots_new(heap, upvalue_shape(), &globals[0]), SLOTS_NO_ROOM);
  cr_assert_eq(read_first(first), SLOTS_STALE);
  cr_assert_eq(read_first(second), SLOTS_STALE);
}

Test(slots, a_scope_keeps_its_objects_until_it_ends) {
  open_with(roomy());
  value *scope = slots_push(heap, TEMPORARIES, 1);
  value kept = *scope = make(closure_shape(1, 2));
  globals[0] = make(weak_box_shape());
  cr_assert_eq(slots_set(heap, globals[0], 0, kept), SLOTS_OK);
  slots_collect(heap);
  cr_assert_eq(read_first(globals[0]), SLOTS_OK);
  slots_pop(heap, TEMPORARIES, scope);
  slots_collect(heap);
  cr_assert_eq(read_first(globals[0]), SLOTS_STALE);
}

Test(slots, a_full_root_set_is_an_error) {
  open_with(roomy());
  globals[0] = make(table_shape());
  size_t charged = heap->charged;
  cr_assert_not_null(slots_push(heap, TEMPORARIES, 4));
  cr_assert_null(slots_push(heap, TEMPORARIES, 1));
  cr_assert_eq(slots_new(heap, table_shape(), &globals[1]), SLOTS_NO_ROOM);
  cr_assert_eq(slots_put(heap, globals[0], globals[0], globals[0]), SLOTS_NO_ROOM);
  cr_assert_eq(heap->charged, charged);
}

Test(slots, an_object_of_the_wrong_kind_is_an_error) {
  open_with(roomy());
  value string = globals[0] = make(string_shape(1));
  value table = globals[1] = make(table_shape());
  char *characters;
  cr_assert_eq(slots_put(heap, table, string, string), SLOTS_OK);
  cr_assert_eq(slots_set(heap, table, 1, NIL), SLOTS_MISUSE);
  cr_assert_eq(slots_characters(heap, table, &characters), SLOTS_MISUSE);
  cr_assert_eq(slots_put(heap, string, NIL, NIL), SLOTS_MISUSE);
  cr_assert_eq(read_first(string), SLOTS_MISUSE);
  cr_assert_eq(read_first(integer_value(0)), SLOTS_MISUSE);
}

Test(slots, it_collects_just_past_the_threshold) {
  slots_config config = roomy();
  config.floor = 2 * PAIR_BYTES;
  open_with(config);
  value garbage = make(array_shape(2));
  globals[0] = make(array_shape(2));
  cr_assert_eq(read_first(garbage), SLOTS_OK);
  globals[1] = make(array_shape(0));
  cr_assert_eq(read_first(garbage), SLOTS_STALE);
  slots_collect(heap);
  cr_assert_eq(heap->threshold, (size_t)2 * (PAIR_BYTES + EMPTY_ARRAY_BYTES));
}

Test(slots, it_fails_just_past_the_limit) {
  slots_config config = roomy();
  config.limit = PAIR_BYTES;
  open_with(config);
  cr_assert_eq(slots_new(heap, array_shape(3), &globals[0]), SLOTS_NO_ROOM);
  cr_assert_eq(slots_new(heap, closure_shape(1, UINT32_MAX), &globals[0]), SLOTS_NO_ROOM);
  cr_assert_eq(heap->charged, 0);
  cr_assert_eq(slots_new(heap, array_shape(2), &globals[0]), SLOTS_OK);
  cr_assert_eq(heap->charged, PAIR_BYTES);
}

Test(slots, only_a_start_calls_the_allocator_and_a_failed_one_leaks_nothing) {
  for (books.failing_call = 1; !(heap = slots_open(roomy(), NULL)); books.failing_call++) {
    cr_assert_eq(books.blocks, 0);
    books.calls = 0;
  }
  cr_assert_eq(books.failing_call, books.blocks + 1);
  value *table = slots_push(heap, GLOBAL_VARIABLES, 1);
  *table = make(table_shape());
  for (int64_t i = 0; i < 200; i++)
    cr_assert_eq(slots_put(heap, *table, integer_value(i), make(upvalue_shape())), SLOTS_OK);
  slots_collect(heap);
  for (int64_t i = 0; i < 200; i++) {
    value item;
    cr_assert_eq(slots_look_up(heap, *table, integer_value(i), &item), SLOTS_OK);
    cr_assert_eq(read_first(item), SLOTS_OK);
  }
  cr_assert_eq(books.calls, books.blocks);
}
