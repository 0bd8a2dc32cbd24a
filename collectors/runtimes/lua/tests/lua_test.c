#include "program.h"

SCRATCH_SUITE(lua);

Test(lua, weak_tables_lose_what_is_dead_and_no_more_in_both_modes) {
  static const struct {
    const char *name;
    json_int_t freed;
    json_int_t cleared;
  } traces[] = {
      {"weak-values", 2, 2},
      {"ephemerons", 2, 1},
      {"change-of-weakness", 1, 1},
      {"change-of-mode", 1, 0},
  };
  for (size_t i = 0; i < 2 * GH_COUNT_OF(traces); i++) {
    const char *replay = text_of("replay '" CORPUS "/%s.trace' --set mode=%s", traces[i / 2].name,
                                 i % 2 ? "generational" : "incremental");
    expect_part(ghostheap(0, replay).out, ": holds\n");
    const json_t *exercised = json_object_get(ghostheap_json(0, replay), "exercised");
    cr_expect_eq(integer_at(exercised, "freed"), traces[i / 2].freed, "%s", replay);
    cr_expect_eq(integer_at(exercised, "weak_cleared"), traces[i / 2].cleared, "%s", replay);
  }
}
