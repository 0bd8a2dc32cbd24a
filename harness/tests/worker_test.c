/* How traces are dealt out to processes. */
#include "program.h"
#include "toy.h"

SCRATCH_SUITE(worker);

#define ONE_HEAP PLUGIN("toy-with-one-heap")

Test(worker, a_process_for_each_heap_makes_the_same_search) {
  const char *budget = "--seed 1 --jobs 1 --ops 20000";
  json_t *shared = ghostheap_json(0, text_of("check " TOY " %s", budget));
  json_t *apart = ghostheap_json(0, text_of("check " ONE_HEAP " --fault wears-out %s", budget));
  cr_expect_gt(integer_at(apart, "traces"), 10);
  cr_expect_eq(integer_at(apart, "traces"), integer_at(shared, "traces"));
  cr_expect(json_equal(json_object_get(apart, "exercised"), json_object_get(shared, "exercised")));
}

Test(worker, failures_are_found_and_shrunk_with_a_process_for_each_heap) {
  static const char *const faults[] = {"loses-object", "crashes", "exits"};
  for (size_t i = 0; i < GH_COUNT_OF(faults); i++) {
    const char *search = text_of("--seed 1 --jobs 1 --ops 100000 --fault %s", faults[i]);
    json_t *shared = only_finding(ghostheap_json(1, text_of("check " TOY " %s", search)));
    json_t *apart = only_finding(ghostheap_json(1, text_of("check " ONE_HEAP " %s", search)));
    expect_text(string_at(apart, "text"), string_at(shared, "text"));
  }
}
