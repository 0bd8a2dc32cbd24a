/* --trace-gc, --stats and --gc-stress. */
#include "program.h"

SCRATCH_SUITE(statistics);

/* An array of n pointers takes 16 + 8n bytes from its header on. */
#define THREE_ARRAYS "r0 = new 2\nr1 = new 4\nr2 = new string 3\nr0.0 = r1\nr1 = nil\n"

static const json_t *record(const char *collector, const char *rest, const char *part) {
  save("a.trace", text_of("ghostheap-trace 1\ncollector %s\n%s", collector, rest));
  const json_t *report = ghostheap_json(0, "replay a.trace --trace-gc --stats");
  return json_object_get(json_array_get(json_object_get(report, "recordings"), 0), part);
}

static void expect_amount(const json_t *whole, const char *key, int objects, int bytes) {
  cr_expect_eq(integer_at(json_object_get(whole, key), "objects"), objects, "%s", key);
  cr_expect_eq(integer_at(json_object_get(whole, key), "bytes"), bytes, "%s", key);
}

static bool is_timed(const json_t *collection, const char *phase) {
  return json_is_real(json_object_get(json_object_get(collection, phase), "seconds"));
}

Test(statistics, tells_marking_from_sweeping) {
  const char *ops = THREE_ARRAYS "r2 = nil\ncollect\nr0.0 = nil\ncollect\n";
  for (int moves = 0; moves < 2; moves++) {
    const json_t *list = record(moves ? "cheney" : "marksweep", ops, "collections");
    cr_assert_eq(json_array_size(list), 2);
    const json_t *second = json_array_get(list, 1);
    expect_amount(json_array_get(list, 0), "marking", 2, 80);
    expect_amount(second, "marking", 1, 32);
    expect_amount(second, "sweeping", 1, 48);
    cr_expect_eq(integer_at(second, "operation"), 9);
    cr_expect_eq(integer_at(second, "moved"), moves);
    cr_expect(is_timed(second, "marking") && is_timed(second, "sweeping"));
  }
}

Test(statistics, counts_a_cycle_of_many_steps_once_and_each_step_as_a_pause) {
  const char *ops = "r0 = new 2\nr1 = new 2\nr1 = nil\nfinish\n";
  const json_t *list = record("mini-incremental", ops, "collections");
  cr_assert_eq(json_array_size(list), 1);
  cr_expect_eq(integer_at(json_object_get(json_array_get(list, 0), "sweeping"), "objects"), 1);
  cr_expect_eq(
      integer_at(json_object_get(record("mini-incremental", ops, "stats"), "pauses"), "count"), 3);
}

Test(statistics, leaves_out_what_the_depth_does_not_show) {
  const json_t *only = json_array_get(
      record("cheney", "set depth graph\n" THREE_ARRAYS "collect\n", "collections"), 0);
  cr_expect_eq(integer_at(json_object_get(only, "marking"), "objects"), 3);
  cr_expect(json_is_null(json_object_get(json_object_get(only, "sweeping"), "objects")));
  cr_expect(!is_timed(only, "marking"));
  expect_part(ghostheap(0, "replay a.trace --trace-gc").out, "          -          -          -");
}

Test(statistics, takes_a_census_and_finds_the_peak) {
  const json_t *stats =
      record("marksweep", THREE_ARRAYS "r0.0 = nil\nr2 = nil\ncollect\n", "stats");
  const json_t *arrays = json_array_get(json_object_get(stats, "census"), 0);
  cr_expect_eq(json_array_size(json_object_get(stats, "census")), 2);
  expect_text(string_at(arrays, "kind"), "pointers");
  expect_amount(arrays, "allocated", 2, 80);
  expect_amount(arrays, "freed", 1, 48);
  expect_amount(arrays, "left", 1, 32);
  expect_amount(stats, "peak", 3, 104);
}

Test(statistics, shows_that_stress_collects_at_every_allocation) {
  cr_expect_eq(json_array_size(record("cheney", THREE_ARRAYS, "collections")), 0);
  cr_expect_eq(json_array_size(record("cheney", "set gc-stress on\n" THREE_ARRAYS, "collections")),
               3);
}
