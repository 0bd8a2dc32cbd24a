/* The drift gate. */
#include "program.h"
#include "puppet.h"

#include <ghostheap/collector.h>

SCRATCH_SUITE(surfaces);

#define PAIR "r0 = new\nr1 = new\n"

static bool exercises(const char *ops, gh_surface_class surface, uint32_t which) {
  expect_text(verdict_on(ops), "held");
  return puppet_log.tally.surfaces.survived[surface] >> which & 1;
}

Test(surfaces, count_only_while_they_hold_the_one_reference) {
  cr_expect(exercises(PAIR "r0.0 = r1\nr1 = nil\ncollect\n", GH_SURFACE_FIELDS, 0));
  cr_expect(!exercises(PAIR "r0.0 = r1\ncollect\n", GH_SURFACE_FIELDS, 0));
  cr_expect(!exercises(PAIR "r0.0 = r1\nr1 = nil\n", GH_SURFACE_FIELDS, 0));
  cr_expect(!exercises(PAIR "r0.0 = r1\nr0.meta = r1\nr1 = nil\ncollect\n", GH_SURFACE_EDGE, 3));
  cr_expect(exercises(PAIR "r0.weak = r1\nr0.meta = r1\nr1 = nil\ncollect\n", GH_SURFACE_EDGE, 3));
  cr_expect(exercises(PAIR "r0[r1] = r0\nr1 = nil\ncollect\n", GH_SURFACE_KEYS, 0));
  cr_expect(!exercises(PAIR "r0[r1] = r0\nr1 = nil\ncollect\n", GH_SURFACE_VALUES, 0));
}

Test(surfaces, that_were_not_exercised_are_listed_and_can_fail_a_run) {
  const char *brief = "check cheney --seed 1 --jobs 1 --ops 300";
  expect_part(ghostheap(0, brief).out, "\n  unexercised  ");
  const json_t *report = ghostheap_json(3, text_of("%s --require-surfaces", brief));
  cr_expect_gt(json_array_size(json_object_get(report, "unexercised")), 0);
  report = ghostheap_json(0, "check cheney --seed 1 --jobs 1 --ops 40000 --require-surfaces");
  cr_expect_eq(json_array_size(json_object_get(report, "unexercised")), 0);
}

Test(surfaces, of_a_moving_collector_must_also_have_moved) {
  gh_surfaces exercised = {.survived = {[GH_SURFACE_EDGE] = 0xf}, .moved = {[GH_SURFACE_EDGE] = 3}};
  gh_error error;
  gh_collector *collector = gh_collector_adopt(&puppet, "puppet", &error);
  cr_expect_eq(gh_surfaces_left(collector, &exercised).moved[GH_SURFACE_EDGE], 0);
  collector->traits = 0;
  cr_expect_eq(gh_surfaces_left(collector, &exercised).moved[GH_SURFACE_EDGE], 0xc);
  gh_collector_free(collector);
}

Test(surfaces, are_as_many_as_the_collector_says) {
  gh_error error;
  puppet.own_edge_count = (uint32_t)puppet.edges.count;
  expect_text(verdict_on("collect\n"), "held");
  puppet.own_edge_count++;
  cr_assert_null(gh_collector_adopt(&puppet, "puppet", &error));
  expect_part(error.message, "the collector has 5 kinds of edge, but its adapter declares 4");
}
