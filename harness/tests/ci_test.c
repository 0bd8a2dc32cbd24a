/* What runs in CI and across machines: JUnit, the CMake function and GNU parallel. */
#include "program.h"
#include "toy.h"

SCRATCH_SUITE(ci);

#define BARRIER "mini-incremental --fault no-write-barrier --ops 100000"

static const char *query(const char *path) {
  cr_assert_eq(shell(text_of("xmllint --xpath 'string(%s)' result.xml >answer", path)), 0);
  const char *answer = contents_of("answer");
  return text_of("%.*s", (int)strlen(answer) - 1, answer);
}

#define COUNTS "concat(/*/@tests, /*/@failures, /*/@errors, count(//testcase))"

Test(ci, junit_tells_a_pass_from_a_finding_and_from_a_run_that_checked_nothing) {
  ghostheap(0, CHECK_TOY "--ops 500 --junit result.xml");
  expect_text(query(COUNTS), "1001");
  ghostheap(3, CHECK_TOY "--ops 0 --junit result.xml");
  expect_text(query(COUNTS), "1011");
  expect_part(query("//error/@message"), "No object was allocated");
  ghostheap(1, "check " BARRIER " --seed 1 --junit result.xml");
  expect_text(query(COUNTS), "1101");
  expect_text(query("//testcase/@name"), "NoBlackToWhite");
  expect_part(query("//failure"), "  > r");
  ghostheap(2, "check ./missing.so --junit result.xml");
  cr_expect_neq(shell("test -e result.xml"), 0);
  expect_refusal(CHECK_TOY "--ops 500 --junit nowhere/result.xml", "cannot write nowhere");
}

Test(ci, junit_has_a_case_for_each_trace_whatever_it_is_called) {
  const char *head = "ghostheap-trace 1\ncollector mini-incremental\nfault no-write-barrier\n";
  save("<a b=\"c\">&\x01.trace", text_of("%sr0 = new 2\nstep 2\nr1 = new 2\nr0.1 = r1\n", head));
  save("\xff.trace", text_of("%scollect\n", head));
  ghostheap(1, "replay . --junit result.xml");
  expect_text(query(COUNTS), "2102");
  expect_text(query("//testcase[failure]/@name"), "./<a b=\"c\">&?.trace");
}

Test(ci, searches_under_gnu_parallel_come_to_one_list_of_findings) {
  cr_assert_eq(shell("HOME=$PWD parallel " PROGRAM " check " BARRIER
                     " --jobs 1 --seed {} --out out-{} "
                     "::: 1 2 3 4 >log 2>&1"),
               4, "%s", contents_of("log"));
  cr_expect_eq(shell("test $(cat out-*/*.trace | grep -c ^collector) = 4"), 0);
  cr_expect_leq(count_findings(ghostheap_json(1, "replay out-*")), 2);
  expect_part(ghostheap(1, "replay out-*").out, "in the same way as out-1/");
}
