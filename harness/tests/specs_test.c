/* Specs that are not shipped: --spec, and the cache of what they compile to. */
#include "program.h"
#include "toy.h"

#include <stdlib.h>

SCRATCH_SUITE(specs);

#define CHECK_CHENEY "check mini-cheney --seed 1 --jobs 1 --ops 20000 --spec a.gcspec "

static const json_t *failure_under(const char *spec) {
  save("a.gcspec", spec);
  return only_finding(ghostheap_json(1, CHECK_CHENEY));
}

Test(specs, one_over_the_core_alone_holds_on_cheney_and_catches_its_fault) {
  save("a.gcspec", "import core\n"
                   "var scan, free: addr\n"
                   "/// Everything below the scan pointer has had its fields forwarded.\n"
                   "invariant ScannedPointsToToSpace at forward, scanned:\n"
                   "  forall o in r2 :: o < scan ==> FieldsMatch(o, r2, r2)\n"
                   "invariant RegionMonotone at forward: RExtend(old(r2), r2)\n");
  expect_part(ghostheap(0, CHECK_CHENEY).out, "ScannedPointsToToSpace");
  const json_t *found =
      only_finding(ghostheap_json(1, CHECK_CHENEY "--fault scan-skips-second-field"));
  expect_text(string_at(found, "invariant"), "ScannedPointsToToSpace");
  expect_text(string_at(found, "checkpoint"), "scanned");
  expect_part(string_at(found, "description"), "Everything below the scan pointer");
  expect_text(string_at(found, "file"), "a.gcspec");
  cr_expect_eq(integer_at(found, "line"), 4);
  cr_expect_eq(shell(text_of("%s >replayed", string_at(found, "replay"))), 1);
  expect_part(contents_of("replayed"), "ScannedPointsToToSpace is violated");
}

Test(specs, an_edit_takes_effect_and_what_is_unchanged_needs_no_compiler) {
  const char *first = "invariant Few: size(toAbs) < 2\n";
  cr_expect_eq(integer_at(failure_under(first), "ops"), 2);
  cr_expect_eq(integer_at(failure_under("invariant Few: size(toAbs) < 3\n"), "ops"), 3);
  setenv("CC", "false", true);
  cr_expect_eq(integer_at(failure_under(first), "ops"), 2);
  save("a.gcspec", "invariant Few: size(toAbs) < 4\n");
  expect_refusal(CHECK_CHENEY, "the C compiler exited with status 1");
}

Test(specs, a_damaged_cache_is_made_again_and_a_shared_one_is_refused) {
  const char *spec = "invariant Empty: size(toAbs) == 0\n";
  failure_under(spec);
  cr_assert_eq(shell("truncate --no-create --size 0 cache/ghostheap/*.so"), 0);
  expect_text(string_at(failure_under(spec), "invariant"), "Empty");
  cr_assert_eq(shell("chmod o+w cache/ghostheap"), 0);
  expect_refusal(CHECK_CHENEY, "must be a folder that only you can write to");
}

Test(specs, an_undefined_expression_is_a_finding_that_names_it) {
  const json_t *found = failure_under("memory cells\n"
                                      "invariant Wild: forall o in toAbs :: cells[o + 4] == 0\n");
  expect_text(string_at(found, "invariant"), "Wild");
  expect_part(string_at(found, "witness"), "cells[o + 4] reads 0x");
  expect_part(string_at(found, "witness"), "which is not aligned (a.gcspec:2:38)");
  found = failure_under("invariant Mean: 6 / (1 - size(toAbs)) == 6\n");
  expect_part(string_at(found, "witness"), "6 / (1 - size(toAbs)) divides 6 by zero");
}

Test(specs, old_is_the_start_of_the_operation_for_ensures) {
  save("a.gcspec", "ensures Once on collect: cycle == old(cycle) + 1\n"
                   "invariant OneAtATime at forward: size(r2) == old(size(r2)) + 1\n");
  expect_part(ghostheap(0, CHECK_CHENEY).out, "checked      Once, OneAtATime");
}

Test(specs, one_beside_a_plugin_is_its_own) {
  cr_assert_eq(shell("cp " TOY " mine.so"), 0);
  save("toy.gcspec", "import core\ninvariant Lonely: size(toAbs) < 2\n");
  expect_part(ghostheap(1, "check mine.so --seed 1 --jobs 1 --ops 20000").out,
              "Lonely is violated");
}

Test(specs, one_that_does_not_suit_is_refused_with_the_place) {
  static const char *const cases[][2] = {
      {"invariant I: tru", "a.gcspec:1:14: error: unknown name 'tru'; did you mean 'true'?"},
      {"invariant I at froward: true",
       "a.gcspec:1:16: error: mini-cheney has no checkpoint 'froward'; did you mean 'forward'?"},
      {"var scna: addr",
       "a.gcspec:1:5: error: mini-cheney does not export 'scna'; did you mean 'scan'?"},
      {"var cells: int", "so it must be declared as a memory"},
  };
  expect_refusal(CHECK_CHENEY, "cannot read a.gcspec");
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++) {
    save("a.gcspec", cases[i][0]);
    expect_refusal(CHECK_CHENEY, cases[i][1]);
  }
}
