/* A distribution may fix a defect and keep the version, so these ask Lua itself what to expect. */
#include "program.h"

SCRATCH_SUITE(lua);

#define CORPUS SOURCE_DIR "/corpus/lua5.4/"

static bool has_defect(void) {
  cr_assert_eq(shell("'" PROBE "' >answer"), 0);
  return strcmp(contents_of("answer"), "present\n") == 0;
}

Test(lua, the_all_weak_trace_fails_if_and_only_if_lua_has_the_defect) {
  cr_assert_eq(shell("grep -v ^expect '" CORPUS "all-weak-metatable.trace' >bare.trace"), 0);
  if (has_defect()) {
    const json_t *found = only_finding(ghostheap_json(1, "replay bare.trace"));
    expect_text(string_at(found, "invariant"), "ObjInv");
    expect_part(string_at(found, "witness"), ".metatable");
    ghostheap(0, "replay '" CORPUS "all-weak-metatable.trace'");
  } else {
    ghostheap(0, "replay bare.trace");
  }
}

Test(lua, the_search_finds_the_defect_if_it_is_there_and_otherwise_nothing) {
  const char *search = "check lua5.4 --seed 1 --jobs 1";
  if (has_defect()) {
    const json_t *found = only_finding(ghostheap_json(1, text_of("%s --ops 2000000", search)));
    expect_text(string_at(found, "invariant"), "ObjInv");
    expect_part(string_at(found, "text"), "new mode-kv");
    expect_part(string_at(found, "witness"), ".metatable");
    cr_expect_leq(integer_at(found, "ops"), 12);
  } else {
    ghostheap(0, text_of("%s --ops 50000", search));
  }
}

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
    const char *replay = text_of("replay '" CORPUS "%s.trace' --set mode=%s", traces[i / 2].name,
                                 i % 2 ? "generational" : "incremental");
    expect_part(ghostheap(0, replay).out, ": holds\n");
    const json_t *exercised = json_object_get(ghostheap_json(0, replay), "exercised");
    cr_expect_eq(integer_at(exercised, "freed"), traces[i / 2].freed, "%s", replay);
    cr_expect_eq(integer_at(exercised, "weak_cleared"), traces[i / 2].cleared, "%s", replay);
  }
}
