#include "program.h"

SCRATCH_SUITE(new);

Test(new, the_project_builds_and_passes_and_then_catches_a_bug) {
  if (SANITIZED)
    cr_skip_test("the optimised build runs this");
  expect_part(ghostheap(0, "new gc-2").out, "ghostheap check build/gc-2.so");
  cr_expect_neq(shell("grep -r my-collector gc-2"), 0);
  cr_assert_eq(shell("cd gc-2 && { '" CMAKE "' -B build -DCMAKE_PREFIX_PATH='" BUILD_DIR "' && "
                     "'" CMAKE "' --build build && '" CTEST "' --test-dir build --no-tests=error "
                     "--output-on-failure; } >../log 2>&1"),
               0, "%s", contents_of("log"));
  cr_assert_eq(
      shell("sed -i '/^  toy_collect(heap);/d' gc-2/toy.c && '" CMAKE "' --build gc-2/build >log"),
      0);
  const json_t *report = ghostheap_json(0, "doctor gc-2/build/gc-2.so --ops 5000");
  expect_text(string_at(report, "blame"), "collector");
  expect_text(string_at(only_finding(report), "invariant"), "Allocate");
}

Test(new, nothing_is_overwritten) {
  cr_assert_eq(shell("mkdir folder && ln -s nowhere link"), 0);
  save("folder/adapter.c", "mine");
  save("file", "mine");
  expect_refusal("new folder", "folder exists already");
  expect_refusal("new file", "file exists already");
  expect_refusal("new link", "link exists already");
  expect_text(contents_of("folder/adapter.c"), "mine");
  expect_text(contents_of("file"), "mine");
}

Test(new, a_bad_name_is_refused_and_leaves_nothing) {
  static const char *const names[] = {"''",    "Mine",  "2gc",  "a/b",
                                      "../up", "'a b'", "a.so", "'a\"'"};
  for (size_t i = 0; i < GH_COUNT_OF(names); i++)
    expect_refusal(text_of("new %s", names[i]), "cannot name a collector");
  expect_refusal(text_of("new %s", repeated("a", 65)), "at most 64");
  expect_refusal("new core", "try 'my-core'");
  expect_refusal("new mini-cheney", "shipped collector");
  cr_expect_eq(shell("test -z \"$(find . -mindepth 1 -type d)\""), 0);
  ghostheap(0, text_of("new %s", repeated("a", 64)));
}
