/* The relocation contract on a second collector, and what only `compactor` exercises of it. */
#include "program.h"

SCRATCH_SUITE(relocation);

#define SEARCH " --seed 1 --jobs 1 --ops "
#define CHECK_SLIDER                                                                               \
  "check '" PLUGIN_DIR "/slider.so' --spec '" SOURCE_DIR                                           \
  "/harness/tests/plugins/slider.gcspec'" SEARCH "20000"

static json_int_t exercised(const json_t *report, const char *what) {
  return integer_at(json_object_get(report, "exercised"), what);
}

/* This is one test, so that the spec is compiled once. */
Test(relocation, a_sliding_collector_imports_the_contract) {
  static const char *const faults[][2] = {{"skips-second-field", "StrongEdges"},
                                          {"ignores-pins", "Pinned"},
                                          {"moves-in-callback", "FailsClosed"}};
  const json_t *report = ghostheap_json(0, CHECK_SLIDER);
  cr_expect_gt(exercised(report, "moved"), 100);
  cr_expect_gt(exercised(report, "refused"), 10);
  expect_part(ghostheap(0, CHECK_SLIDER).out, "needs a spec that defines sizeClassCount");
  for (size_t i = 0; i < GH_COUNT_OF(faults); i++) {
    report = ghostheap_json(1, text_of(CHECK_SLIDER " --fault %s", faults[i][0]));
    expect_text(string_at(only_finding(report), "invariant"), faults[i][1]);
    expect_part(string_at(only_finding(report), "file"), "relocation.gcspec");
    cr_expect_leq(integer_at(only_finding(report), "ops"), 20);
  }
}

Test(relocation, compactor_leaves_no_clause_of_the_contract_unchecked) {
  const char *report = ghostheap(0, "check compactor" SEARCH "20000").out;
  expect_part(report, "SecondPass");
  cr_expect_null(strstr(report, "relocation.gcspec"), "%s", report);
}

static json_int_t moved_by(const char *operations) {
  save("a.trace", text_of("ghostheap-trace 1\ncollector compactor\n%s", operations));
  return exercised(ghostheap_json(0, "replay a.trace"), "moved");
}

#define HOLE "r0 = new 2\nr1 = new 2\nr0 = nil\ncollect\n"

Test(relocation, a_request_waits_for_a_safe_point) {
  cr_expect_eq(moved_by(HOLE "request compaction\nsafepoint inside-expression\n"), 0);
  cr_expect_eq(moved_by(HOLE "enter parked-thread\nrequest compaction\ncompact\ncollect\n"), 0);
  cr_expect_eq(moved_by(HOLE "step\nrequest compaction\nsafepoint between-statements\n"), 0);
  cr_expect_eq(moved_by(HOLE "step\nrequest compaction\nsafepoint between-statements\nfinish\n"
                             "safepoint between-statements\n"),
               1);
}

/* A chunk of 256 bytes holds eight of these objects, and only the very last object lives. */
static json_int_t moved_after_losing(int chunks) {
  return moved_by(text_of("set words 600000\nr0 = chain %d vector\nr1 = new 2\nr0 = nil\ncollect\n",
                          8 * chunks));
}

Test(relocation, compaction_is_automatic_from_512_kib) {
  cr_expect_eq(moved_after_losing(2047), 0);
  cr_expect_eq(moved_after_losing(2048), 1);
}

Test(relocation, pins_and_hazards_are_checked_without_ghost_calls_too) {
  static const char *const faults[][2] = {{"pinned-object-moves", "Pinned"},
                                          {"moves-in-native-callback", "FailsClosed"}};
  for (size_t i = 0; i < GH_COUNT_OF(faults); i++) {
    const json_t *report = ghostheap_json(
        1, text_of("check compactor --set depth=graph --fault %s" SEARCH "1000000", faults[i][0]));
    expect_text(string_at(only_finding(report), "invariant"), faults[i][1]);
  }
}
