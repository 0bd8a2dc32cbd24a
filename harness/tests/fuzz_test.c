/* Real campaigns of AFL++. */
#include "program.h"
#include "toy.h"

#include <unistd.h>

static void enter(void) {
  enter_scratch();
  if (access(BUILD_DIR "/ghostheap-fuzz-target", X_OK) != 0)
    cr_skip_test("built without AFL++");
}

TestSuite(fuzz, .init = enter, .fini = leave_scratch);

#define BRIEF " --jobs 1 --seed 1 --ops 20000 "

Test(fuzz, finds_and_shrinks_a_planted_fault_and_again_when_it_resumes) {
  const char *campaign =
      "fuzz mini-incremental --fault no-root-rescan --jobs 1 --seed 1 --corpus .";
  const json_t *found = only_finding(ghostheap_json(1, campaign));
  expect_text(string_at(found, "invariant"), "GcInv");
  cr_expect_leq(integer_at(found, "ops"), 12);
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

Test(fuzz, finds_a_crash_in_a_plugin_that_is_not_instrumented) {
  const json_t *report = ghostheap_json(1, "fuzz " TOY " --fault crashes --jobs 1 --seed 1");
  expect_text(string_at(only_finding(report), "invariant"), "Crash");
}

Test(fuzz, reports_a_failure_that_leaves_it_nothing_to_start_from) {
  only_finding(ghostheap_json(1, "fuzz " TOY " --fault open-crashes --jobs 1 --seed 1"));
}

/* Runs `deed` once a finding has been reported, and waits for every process to go. */
static void disrupt(const char *deed) {
  const char *script =
      text_of("cp " TOY " toy.so\n" PROGRAM
              " fuzz $PWD/toy.so --fault two-bugs --keep-going --jobs 1 >log 2>&1 &\n"
              "until grep -q Replay: log; do kill -0 $! || exit 1; sleep 0.02; done\n"
              "%s\nwait $!\necho exit $? >>log\n"
              "for i in $(seq 500); do pgrep -f \"$PWD/[t]oy.so\" >left || exit 0; sleep 0.02; "
              "done\nexit 1\n",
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

Test(fuzz, says_what_is_missing) {
  cr_expect_eq(shell("PATH=/nowhere " PROGRAM " fuzz mini-cheney" BRIEF ">log 2>&1"), 2);
  expect_part(contents_of("log"), "afl-fuzz is not on PATH");
}
