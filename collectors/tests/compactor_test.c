/* The compactor as a program would use it, with no ghost calls. */
#include "../compactor/compactor.h"

#include <criterion/criterion.h>

enum { CHUNKS = 16, VARIABLES = 32, FINALIZERS = 2 };

static struct {
  compactor collector;
  void *memory[(size_t)CHUNKS * CHUNK_BYTES / sizeof(void *)];
  chunk_info chunks[CHUNKS];
  uintptr_t mark_stack[1];
  forwarding_record plan[VARIABLES];
  finalization registry[FINALIZERS];
  void *variables[VARIABLES];
  size_t finalized;
} program;

static compactor *const heap = &program.collector;

static void finalize(void *unused, void *target) {
  (void)unused;
  size_t before = ++program.finalized;
  compactor_drain(heap);
  cr_expect_eq(program.finalized, before);
  cr_expect_eq(compactor_compact(heap).result, UNSUPPORTED);
  compactor_collect(heap);
  cr_expect_neq(cell_of(target)->color, FREE);
}

static void create(void) {
  compactor_create(heap,
                   (compactor_setup){program.memory,
                                     program.chunks,
                                     CHUNKS,
                                     program.mark_stack,
                                     1,
                                     program.plan,
                                     VARIABLES,
                                     {program.registry, FINALIZERS, finalize},
                                     program.variables,
                                     VARIABLES,
                                     .threshold = STANDARD_THRESHOLD},
                   NULL);
}

TestSuite(compactor, .init = create);

Test(compactor, halves_a_heap_in_which_every_other_object_died) {
  for (uint32_t i = 0; i < VARIABLES; i++) {
    cell *fresh = compactor_allocate(heap, WORDS, 1);
    fresh->identity = i;
    program.variables[i] = i % 2 ? fresh->fields : NULL;
  }
  compactor_collect(heap);
  cr_expect_eq(heap->heap.backing_bytes, 1024);
  compaction done = compactor_compact(heap);
  cr_expect(done.result == COMPACTED && done.objects == 8 && done.bytes == 256);
  cr_expect_eq(heap->heap.backing_bytes, 512);
  for (uint32_t i = 1; i < VARIABLES; i += 2)
    cr_expect_eq(cell_of(program.variables[i])->identity, i);
  cr_expect_eq(compactor_compact(heap).result, ALREADY_DENSE);
}

Test(compactor, refuses_an_object_that_fits_no_class) {
  cr_expect_not_null(compactor_allocate(heap, VECTOR, 30));
  cr_expect_null(compactor_allocate(heap, VECTOR, 31));
  cr_expect_null(compactor_allocate(heap, WORDS, UINT32_MAX));
}

Test(compactor, runs_one_finalizer_at_a_time_and_moves_nothing_under_it) {
  for (int i = 0; i <= FINALIZERS; i++)
    cr_expect_eq(compactor_register(heap, compactor_allocate(heap, NODE, 0)->fields),
                 i < FINALIZERS);
  compactor_collect(heap);
  compactor_drain(heap);
  cr_expect_eq(program.finalized, FINALIZERS);
}
