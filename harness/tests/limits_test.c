/* The limits of docs/limits.md that show in a run and are cheap to reach. Those on a spec's text
 * are in the model's tests, and ci/soak-limits has the costly ones. */
#include "program.h"

TestSuite(limits, .init = enter_capped_scratch, .fini = leave_scratch);

static const char *replay_of(const char *collector, const char *lines) {
  save("a.trace", text_of("ghostheap-trace 1\ncollector %s\n%s", collector, lines));
  return "replay a.trace";
}

Test(limits, on_the_objects_that_a_trace_builds) {
  const char *most = "r0 = chain 16777215\nr1 = tree 1\n";
  ghostheap(0, replay_of("mini-cheney", most));
  expect_refusal(replay_of("mini-cheney", text_of("%sfill random 1\n", most)),
                 "a.trace:5:1: error: a trace can build at most 16777216 objects");
}

Test(limits, on_a_setting) {
  ghostheap(0, replay_of("mini-cheney", "set cells 16384\nr0 = new\n"));
  expect_refusal(replay_of("mini-cheney", "set cells 16385\n"),
                 "a.trace:3:11: error: cells must be a number from 1 to 16384");
}

Test(limits, a_heap_that_does_not_fit_is_an_error_and_never_a_finding) {
  if (SANITIZED)
    cr_skip_test("a sanitizer cannot run under a cap on memory");
  const char *message = ghostheap(2, replay_of("cheney", "set words 268435456\ncollect\n")).err;
  expect_part(message, "error: the checker ran out of memory");
}

/* The spec takes minutes, so the run's child is there to be killed. */
Test(limits, a_process_that_linux_kills_is_never_a_finding) {
  static const char *const runs[][2] = {{"replay a.trace", "2"},
                                        {"explore mini-cheney --cells 1 --roots 1 --jobs 1", "3"}};
  replay_of("mini-cheney", "collect\n");
  save("a.gcspec", "invariant Slow: forall i in 0 .. 1 << 32, j in 0 .. 99 :: i * i % 4 + j != -1");
  for (size_t i = 0; i < GH_COUNT_OF(runs); i++) {
    shell(text_of(PROGRAM
                  " %s --spec a.gcspec >log 2>&1 &\n"
                  "until ls cache/*/*.so && sleep 0.1 && pkill -KILL -x -P $! ghostheap; do\n"
                  "  kill -0 $! || break; sleep 0.02\n"
                  "done >/dev/null 2>&1\nwait $!; echo exit $? >>log",
                  runs[i][0]));
    expect_part(contents_of("log"), "was killed, as Linux does when memory runs out");
    expect_part(contents_of("log"), text_of("exit %s", runs[i][1]));
  }
}

/* The first clause is at the limit, and the second past it. */
static void expect_spec_limit(const char *at, const char *past, const char *cause) {
  save("a.gcspec", text_of("invariant At: %s\ninvariant Past: %s\n", at, past));
  const char *replay = text_of("%s --spec a.gcspec", replay_of("mini-cheney", "collect\n"));
  const json_t *found = only_finding(ghostheap_json(1, replay));
  expect_text(string_at(found, "invariant"), "Past");
  expect_part(string_at(found, "witness"), cause);
  expect_part(string_at(found, "witness"), "(a.gcspec:2:");
}

Test(limits, on_a_range) {
  expect_spec_limit("exists i in 0 .. 0x100000000 :: true", "exists i in 0 .. 0x100000001 :: true",
                    "4294967297");
}

Test(limits, on_selections) {
  expect_spec_limit("(sum i in 0 .. 16 :: size(select o in toAbs :: i > 0)) == 0",
                    "(sum i in 0 .. 17 :: size(select o in toAbs :: i > 0)) == 0", "16");
}
