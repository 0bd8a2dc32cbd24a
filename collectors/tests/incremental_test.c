/* Small programs on the incremental collector proper, built with GH_NO_GHOST and a NULL host. */
#include "../incremental/barriers.h"

#include <criterion/criterion.h>

enum { WORDS = 4000, ENTRIES = 50, SLOTS = 32 };

static const descriptor vector = {.rank = 1, .record_bytes = 8, .pointers = {MAP_DENSE, {0x1}}};
static const descriptor table = {.rank = 1, .record_bytes = 8, .role = CONTAINER};

typedef struct program {
  incremental collector;
  word heap[WORDS];
  word colors[COLOR_TABLE_WORDS(WORDS)];
  uintptr_t mark_stack[2];
  entry entries[ENTRIES];
  finalization registry[ENTRIES];
  void *globals[3];
  segment segment;
  root_set roots;
  size_t finalized;
} program;

static void finalize(void *context, void *target) {
  (void)target;
  ((program *)context)->finalized++;
}

static void create(program *self, incremental_policy policy) {
  static const uint8_t all_pointers = 0xff;
  *self = (program){.segment = {self->globals, 3, &all_pointers}, .roots = {&self->segment, 1}};
  incremental_memory memory = {
      {self->heap, WORDS, self->colors, self->mark_stack, 2}, self->entries, ENTRIES};
  incremental_create(&self->collector, memory, policy, &self->roots,
                     (finalizer_setup){self->registry, ENTRIES, finalize, self}, NULL);
}

static object *new_vector(program *self, uint32_t length) {
  object *fresh = incremental_allocate(&self->collector, &vector, &length);
  if (!fresh)
    cr_assert_fail("the heap is full");
  return fresh;
}

/* The slots are a queue of numbered objects, which moves up by one bulk copy for each new one. */
static void run_queue(program *self, word turns) {
  object *queue = self->globals[0] = new_vector(self, SLOTS);
  void **slots = object_records(queue);
  for (word turn = 1; turn <= turns; turn++) {
    uint64_t steps = self->collector.steps;
    object *fresh = new_vector(self, 1);
    *object_hash(fresh) = turn;
    if (self->collector.steps - steps > object_words(fresh))
      cr_assert_fail("allocation %lu did not keep to its pace", turn);
    incremental_write_many(&self->collector, queue, slots + 1, slots, SLOTS - 1);
    incremental_write(&self->collector, queue, slots, fresh);
    if (turn >= SLOTS && *object_hash(slots[SLOTS - 1]) != turn - SLOTS + 1)
      cr_assert_fail("an object was lost by turn %lu", turn);
  }
}

Test(incremental, allocation_alone_keeps_up_with_no_long_pause) {
  for (barrier_kind barrier = INSERTION; barrier <= SNAPSHOT; barrier++) {
    program self;
    create(&self, (incremental_policy){barrier, .step_work = 2, .pace = 2});
    run_queue(&self, 20000);
    cr_assert_gt(self.collector.cycles, 20);
  }
}

/* Each key is the value under the one before, and the entries are added from the far end. */
Test(incremental, a_chain_of_ephemerons_lives_and_dies_with_its_first_key) {
  program self;
  incremental *collector = &self.collector;
  create(&self, (incremental_policy){.step_work = 1, .finalizes_early = true});
  object *chain = self.globals[0] = incremental_allocate_container(collector, &table, 0, WEAK_KEYS);
  self.globals[1] = new_vector(&self, 0);
  for (size_t i = 0; i < ENTRIES; i++) {
    self.globals[2] = self.globals[1];
    self.globals[1] = new_vector(&self, 0);
    cr_assert(incremental_put(collector, chain, self.globals[1], self.globals[2]));
    cr_assert(incremental_attach_finalizer(collector, self.globals[1]));
  }
  self.globals[2] = NULL;
  cr_assert_not(incremental_put(collector, chain, chain, chain));
  cr_assert_not_null(incremental_key_at(collector, chain, ENTRIES - 1));
  self.globals[1] = NULL;
  incremental_collect(collector);
  cr_assert_eq(self.finalized, ENTRIES);
  cr_assert_not_null(incremental_key_at(collector, chain, ENTRIES - 1));
  incremental_collect(collector);
  cr_assert_null(incremental_key_at(collector, chain, 0));
  cr_assert_eq(collector->used_words, object_words(chain));
}
