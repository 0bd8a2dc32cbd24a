/* Real campaigns of AFL++. */
#include "program.h"
#include "toy.h"

#include <unistd.h>

static void enter(void) {
  enter_scratch();
  if (access(BUILD_DIR "/libexec/ghostheap-fuzz-target", X_OK) != 0)
    cr_skip_test("built without AFL++");
}

TestSuite(fuzz, .init = enter, .fini = leave_scratch);

#define BRIEF " --jobs 1 --seed 1 --ops 20000 "

/* This wants a seed whose first inputs hold, so that it is AFL++ that comes upon the fault. Returns
 * the command. */
static const char *expect_late(const char *subject, const char *invariant) {
  const char *campaign;
  const json_t *report;
  int seed = 0;
  do {
    cr_assert_lt(++seed, 40, "every seed fails before AFL++ starts");
    cr_assert_eq(shell("rm -rf ghostheap-out"), 0);
    campaign = text_of("fuzz %s --jobs 1 --set timeout=300 --corpus . --seed %d", subject, seed);
    report = ghostheap_json(1, campaign);
  } while (integer_at(report, "ops") == 0);
  expect_text(string_at(only_finding(report), "invariant"), invariant);
  cr_expect_leq(integer_at(only_finding(report), "ops"), 12);
  return campaign;
}

Test(fuzz, finds_and_shrinks_a_planted_fault_and_again_when_it_resumes) {
  const char *campaign = expect_late("mini-incremental --fault no-write-barrier", "NoBlackToWhite");
  cr_expect_eq(shell("ls ghostheap-out/afl-*/*/crashes/id:* >/dev/null"), 0);
  ghostheap(1, "replay ghostheap-out");
  cr_expect_eq(integer_at(ghostheap_json(1, campaign), "ops"), 0);
}

Test(fuzz, holds_with_stable_coverage_and_distils_its_queue) {
  const json_t *report = ghostheap_json(0, "fuzz mini-cheney" BRIEF "--distil \"it's small\"");
  cr_expect_gt(json_real_value(json_object_get(report, "stability")), 0.95);
  cr_expect_geq(integer_at(report, "ops"), 20000);
  json_int_t kept = integer_at(ghostheap_json(0, "replay \"it's small\""), "traces");
  cr_expect_eq(shell(text_of("test $(ls ghostheap-out/afl-*/*/queue | wc -l) -gt %d", (int)kept)),
               0);
}

Test(fuzz, finds_a_crash_an_exit_and_a_hang_in_a_plugin_that_is_not_instrumented) {
  expect_late(TOY " --fault crashes", "Crash");
  expect_late(TOY " --fault exits", "Crash");
  expect_late(TOY " --fault hangs", "Hang");
}

Test(fuzz, doubts_a_crash_that_does_not_repeat) {
  expect_part(ghostheap(3, "fuzz " TOY " --fault wears-out" BRIEF).out, "does not repeat");
}

Test(fuzz, reports_a_seed_that_fails_and_stops_at_once_with_no_budget) {
  save("a.trace", "ghostheap-trace 1\ncollector toy\nr0 = new 1\nr0.0 = r0\ncollect\n");
  only_finding(ghostheap_json(1, "fuzz " TOY " --fault crashes --corpus a.trace --ops 0"));
  ghostheap(3, "fuzz " TOY " --ops 0");
}

Test(fuzz, reports_a_failure_that_leaves_it_nothing_to_start_from) {
  only_finding(ghostheap_json(1, "fuzz " TOY " --fault open-crashes --jobs 1 --seed 1"));
}

/* Runs `deed` once a finding has been reported, and waits for every process to go. */
static void disrupt(const char *deed) {
  const char *script =
      text_of("cp " TOY " toy.so\n" PROGRAM
              " fuzz $PWD/toy.so --fault two-bugs --keep-going --jobs 1 >log 2>&1 &\n"
              "until grep -q Replay: log && test -e ghostheap-out/afl-*/job_0/fuzzer_stats; do "
              "kill -0 $! || exit 1; sleep 0.02; done\n"
              "%s\nwait $!\necho exit $? >>log\n"
              "for i in $(seq 500); do\n"
              "  pwdx $(pgrep 'ghostheap|afl-fuzz') | grep -qF \": $PWD\" || exit 0\n"
              "  sleep 0.02\ndone\nexit 1\n",
              deed);
  cr_assert_eq(shell(text_of("sh %s 2>/dev/null", save("script", script))), 0, "%s",
               contents_of("log"));
  ghostheap(1, "replay ghostheap-out --collector ./toy.so");
}

Test(fuzz, leaves_its_findings_and_no_process_when_it_is_killed) {
  disrupt("kill -KILL $!");
}

Test(fuzz, keeps_its_findings_and_says_so_when_afl_dies) {
  disrupt("pkill -P $! afl-fuzz");
  expect_part(contents_of("log"), "afl-fuzz exited with status");
  expect_part(contents_of("log"), "exit 1");
}

Test(fuzz, takes_paths_that_hold_what_afl_would_replace) {
  cr_assert_eq(shell("cp " TOY " a@@.so"), 0);
  save("b@@.gcspec", "invariant Any: size(toAbs) >= 0\n");
  const json_t *report = ghostheap_json(0, "fuzz a@@.so --spec b@@.gcspec --out c@@" BRIEF);
  cr_expect_geq(integer_at(report, "ops"), 20000);
}

Test(fuzz, says_what_is_missing) {
  cr_expect_eq(shell("PATH=/nowhere " PROGRAM " fuzz mini-cheney" BRIEF ">log 2>&1"), 2);
  expect_part(contents_of("log"), "afl-fuzz is not on PATH");
}
