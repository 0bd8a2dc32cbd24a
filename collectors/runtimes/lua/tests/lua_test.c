#include "program.h"

SCRATCH_SUITE(lua);

static void expect_counts(const char *trace, const char *options, int freed, int cleared,
                          int finalized) {
  const char *replay = text_of(
      "replay '" SOURCE_DIR "/corpus/lua5.4/%s.trace' --collector " RUNTIME " %s", trace, options);
  expect_part(ghostheap(0, replay).out, ": holds\n");
  const json_t *exercised = json_object_get(ghostheap_json(0, replay), "exercised");
  cr_expect_eq(integer_at(exercised, "freed"), freed, "%s", replay);
  cr_expect_eq(integer_at(exercised, "weak_cleared"), cleared, "%s", replay);
  cr_expect_eq(integer_at(exercised, "finalized"), finalized, "%s", replay);
}

static void expect_all_counts(const char *options) {
  expect_counts("weak-values", options, 2, 2, 0);
  expect_counts("ephemerons", options, 2, 1, 0);
  expect_counts("change-of-weakness", options, 1, 1, 0);
  expect_counts("every-kind", options, 9, 0, 0);
  expect_counts("finalizers", options, 1, 2, 2);
}

Test(lua, what_is_dead_goes_and_no_more_in_every_mode) {
  expect_all_counts("");
  if (strstr(ghostheap(0, "list " RUNTIME).out, "generational")) {
    expect_all_counts("--set mode=generational");
    expect_counts("change-of-mode", "", 1, 0, 0);
  }
}
