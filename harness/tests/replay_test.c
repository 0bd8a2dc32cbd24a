/* `ghostheap replay` and `ghostheap shrink`. */
#include "program.h"

SCRATCH_SUITE(replay);

#define HEADER "ghostheap-trace 1\ncollector mini-incremental\n"
#define FAULT "fault no-write-barrier\n"
#define HIDES_AN_OBJECT "r0 = new 2\nstep 2\nr1 = new 2\nr0.0 = r1\n"

Test(replay, judges_a_trace_by_what_it_expects) {
  static const struct {
    const char *text;
    int status;
    const char *said;
  } cases[] = {
      {HIDES_AN_OBJECT, 0, "a.trace: holds\n"},
      {FAULT HIDES_AN_OBJECT, 1, "violates NoBlackToWhite, but is expected to hold"},
      {FAULT "expect violated NoBlackToWhite\n" HIDES_AN_OBJECT, 0, "as expected"},
      {FAULT "expect violated ObjInv\n" HIDES_AN_OBJECT, 1, "but is expected to violate ObjInv"},
      {"expect violated ObjInv\n" HIDES_AN_OBJECT, 3, "holds, but is expected to violate ObjInv"},
      {"r0.0 = r1\nr0 = new 2\nr1 = r0.2\n", 0, "1 of its 3 operations applied"},
      {"r0.0 = r1\n", 3, "has no operation that applies"},
  };
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++) {
    save("a.trace", text_of(HEADER "%s", cases[i].text));
    expect_part(ghostheap(cases[i].status, "replay a.trace").out, cases[i].said);
  }
}

Test(replay, runs_every_trace_under_a_folder_and_an_empty_one_is_no_pass) {
  cr_assert_eq(shell("mkdir -p all/deeper"), 0);
  save("all/notes.txt", "not a trace");
  ghostheap(3, "replay all");
  save("all/deeper/a.trace", HEADER FAULT HIDES_AN_OBJECT);
  save("all/z.trace", HEADER HIDES_AN_OBJECT);
  const json_t *report = ghostheap_json(1, "replay all");
  expect_text(string_at(only_finding(report), "trace"), "all/deeper/a.trace");
  cr_expect_eq(integer_at(report, "traces"), 2);
  cr_expect_eq(integer_at(report, "ops"), 8);
}

Test(replay, with_checking_off_is_no_pass) {
  save("a.trace", HEADER FAULT HIDES_AN_OBJECT);
  ghostheap(3, "replay a.trace --checking off");
}

Test(replay, refuses_what_it_cannot_read) {
  expect_refusal("replay a.trace", "cannot read a.trace: No such file");
  save("a.trace", HEADER "expect violated ObjInf\ncollect\n");
  expect_refusal("replay a.trace",
                 "a.trace:3:17: error: the spec has no invariant 'ObjInf'; did you mean 'ObjInv'?");
  save("a.trace", "ghostheap-trace 1\ncollector mini-chenye\n");
  expect_refusal("replay a.trace", "did you mean 'mini-cheney'?");
  cr_assert_eq(shell("iconv -t UTF-16 a.trace >wide.trace"), 0);
  expect_refusal("replay wide.trace", "save it as UTF-8");
}

Test(replay, shrink_drops_the_padding_and_leaves_the_original) {
  const char *padded = HEADER FAULT "r5 = new 2\nr6 = r5\nr5.1 = r6\nr6 = nil\ncollect\nstep 2\n"
                                    "r7 = new 2\nr3 = r7\nr5.1 = r3\ncollect\n";
  save("a.trace", padded);
  const json_t *found = only_finding(ghostheap_json(1, "shrink a.trace"));
  expect_text(contents_of(string_at(found, "trace")), HEADER FAULT "\n" HIDES_AN_OBJECT);
  expect_text(contents_of("a.trace"), padded);
  expect_part(ghostheap(3, "shrink a.trace --fault none").out, "nothing to shrink");
}
