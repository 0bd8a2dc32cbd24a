/* `ghostheap replay --in-process`. */
#include "program.h"
#include "toy.h"

#include <stdlib.h>

SCRATCH_SUITE(debugger);

#define LOOP_COLLECTED "ghostheap-trace 1\ncollector toy\ncollect\nr0 = new 1\nr0.0 = r0\ncollect\n"
#define REPLAY "replay a.trace --in-process --collector " TOY
/* LeakSanitizer cannot work under a debugger. */
#define GDB                                                                                        \
  "ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch -iex 'set debuginfod enabled off' >log 2>&1 "

Test(debugger, is_not_needed_for_a_verdict) {
  save("a.trace", LOOP_COLLECTED "r0 = nil\ncollect\n");
  cr_expect_eq(integer_at(ghostheap_json(0, REPLAY), "ops"), 6);
  expect_text(string_at(only_finding(ghostheap_json(1, REPLAY " --fault leaks")), "invariant"),
              "Effective");
  expect_part(ghostheap(1, REPLAY " --fault exits").err, "the collector exited");
  expect_refusal(REPLAY " a.trace", "takes one trace");
  expect_refusal(REPLAY " --sweep", "does not go with --sweep");
}

/* The heap is large enough for shortcuts, and a failure spoils this plugin's process. */
Test(debugger, a_stray_write_is_reported_where_it_was_made) {
  setenv("LSAN_OPTIONS", "detect_leaks=0", true); /* a heap that fails is abandoned */
  save("a.trace", "ghostheap-trace 1\ncollector toy\nset roots 128\n"
                  "fill tree 100\nr1 = r8\nr2 = new 0\ncollect\n");
  json_t *report = ghostheap_json(
      1, "replay a.trace --in-process --fault scribbles-and-aborts --collector " PLUGIN(
             "toy-on-malloc"));
  cr_expect_eq(integer_at(only_finding(report), "ops"), 2);
}

Test(debugger, leaves_what_was_written_before_to_standard_error) {
  save("a.trace", LOOP_COLLECTED);
  cr_expect_eq(shell("{ echo earlier; " PROGRAM " " REPLAY "; } >log 2>&1"), 0);
  expect_part(contents_of("log"), "earlier\na.trace: holds");
}

Test(debugger, stops_just_before_the_failing_operation_and_sees_the_crash) {
  save("a.trace", LOOP_COLLECTED);
  shell(GDB "-ex run -ex 'break collect' -ex continue -ex continue --args " PROGRAM " " REPLAY
            " --fault aborts");
  const char *rest = contents_of("log");
  static const char *const events[] = {"Next is operation 4, `collect`, which violates Crash",
                                       "SIGTRAP", "\nBreakpoint 1 at", "\nBreakpoint 1", "SIGABRT"};
  for (size_t i = 0; i < GH_COUNT_OF(events); i++) {
    rest = strstr(rest, events[i]);
    cr_assert(rest, "no '%s' in its turn in:\n%s", events[i], contents_of("log"));
    rest++;
  }
}

Test(debugger, does_not_stop_in_a_trace_that_holds) {
  save("a.trace", LOOP_COLLECTED);
  shell(GDB "-ex run --args " PROGRAM " " REPLAY);
  expect_part(contents_of("log"), "exited normally");
}
