/* Every built-in collector and every planted fault that `ghostheap list` shows. */
#include "../trace/trace.h"
#include "program.h"

SCRATCH_SUITE(collectors);

/* A budget in operations gives the same result on a slow machine. */
#define SEARCH "--seed 1 --jobs 1 --ops 3000000"

static void for_each_builtin(void (*test)(const json_t *collector)) {
  const json_t *collectors = ghostheap_json(0, "list");
  size_t tested = 0;
  for (size_t i = 0; i < json_array_size(collectors); i++) {
    if (json_is_true(json_object_get(json_array_get(collectors, i), "builtin"))) {
      test(json_array_get(collectors, i));
      tested++;
    }
  }
  cr_assert_geq(tested, 3);
}

static void for_each_fault(const json_t *collector,
                           void (*test)(const char *name, const json_t *fault)) {
  const json_t *faults = json_object_get(collector, "faults");
  cr_expect_gt(json_array_size(faults), 0);
  for (size_t i = 0; i < json_array_size(faults); i++)
    test(string_at(collector, "name"), json_array_get(faults, i));
}

static void holds_at_every_depth(const json_t *collector) {
  const json_t *setting = json_array_get(json_object_get(collector, "settings"), SETTING_DEPTH);
  const json_t *depths = json_object_get(setting, "choices");
  cr_assert_gt(json_array_size(depths), 0);
  for (size_t i = 0; i < json_array_size(depths); i++) {
    const json_t *report = ghostheap_json(
        0,
        text_of("check %s --set depth=%s --seed 1 --jobs 1 --ops %d", string_at(collector, "name"),
                json_string_value(json_array_get(depths, i)), SANITIZED ? 4000 : 20000));
    cr_expect_gt(integer_at(json_object_get(report, "exercised"), "collections"), 0);
  }
}

Test(collectors, hold_at_every_depth) {
  for_each_builtin(holds_at_every_depth);
}

static void is_caught_and_shrunk(const char *name, const json_t *fault) {
  if (strncmp(string_at(fault, "name"), "deep-", strlen("deep-")) == 0)
    return; /* these measure the search, so the benchmark times them */
  if (SANITIZED && draw_below(20) > 0)
    return; /* a search is slow there, and the corpus has every fault */
  const char *search = text_of("check %s --fault %s " SEARCH, name, string_at(fault, "name"));
  const json_t *found = only_finding(ghostheap_json(1, search));
  const char *invariant = string_at(found, "invariant");
  json_int_t most_ops = strncmp(name, "mini-", strlen("mini-")) == 0 ? 12 : 15;
  cr_expect(declares(fault, invariant), "%s: caught by %s", search, invariant);
  cr_expect_leq(integer_at(found, "ops"), most_ops, "%s:\n%s", search, string_at(found, "text"));
  const char *replay = text_of("replay %s", string_at(found, "trace"));
  expect_text(string_at(only_finding(ghostheap_json(1, replay)), "invariant"), invariant);
  ghostheap(0, text_of("%s --fault none", replay));
}

static void has_its_faults_caught(const json_t *collector) {
  for_each_fault(collector, is_caught_and_shrunk);
}

Test(collectors, every_fault_is_caught_and_shrunk) {
  for_each_builtin(has_its_faults_caught);
}

static void has_a_trace(const char *name, const json_t *fault) {
  const char *path = text_of(SOURCE_DIR "/corpus/%s/%s.trace", name, string_at(fault, "name"));
  const char *text = contents_of(path);
  expect_part(text, text_of("\ncollector %s\n", name));
  expect_part(text, text_of("\nfault %s\n", string_at(fault, "name")));
  char invariant[80];
  const char *expectation = strstr(text, "\nexpect violated ");
  cr_expect(expectation && sscanf(expectation, " expect violated %79s", invariant) == 1 &&
                declares(fault, invariant),
            "%s must expect an invariant that its fault declares", path);
}

static void has_a_corpus(const json_t *collector) {
  const char *replay = text_of("replay '" SOURCE_DIR "/corpus/%s'", string_at(collector, "name"));
  for_each_fault(collector, has_a_trace);
  ghostheap(0, replay);
  if (SANITIZED)
    return; /* it is slow there, and the optimised build does the rest */
  ghostheap(0, text_of("%s --fault none", replay));
  ghostheap(0, text_of("%s --fault none --gc-stress", replay));
}

Test(collectors, every_fault_has_a_trace_that_fails_only_with_it) {
  for_each_builtin(has_a_corpus);
}

Test(collectors, a_missing_barrier_takes_at_most_five_operations) {
  const json_t *report =
      ghostheap_json(1, "check mini-incremental --fault no-write-barrier " SEARCH);
  cr_expect_leq(integer_at(only_finding(report), "ops"), 5);
}
