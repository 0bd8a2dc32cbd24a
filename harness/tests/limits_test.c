/* The limits of docs/limits.md that show in a run and are cheap to reach. Those on a spec's text
 * are in the model's tests, and ci/soak-limits has the costly ones. */
#include "program.h"
#include "sample.h"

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

Test(limits, on_the_count_of_a_refusal) {
  ghostheap(0, replay_of("incremental", "fail 16777216\nr0 = new 2\n"));
  expect_refusal(replay_of("incremental", "fail from 16777217\n"),
                 "a.trace:3:1: error: the count must be from 1 to 16777216");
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
  expect_part(message, "error: the checker ran out of memory\n  in a.trace");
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

/* Empty if it is adopted. */
static const char *complaint_about(const gh_collector *table) {
  gh_error error = {""};
  gh_collector_free(gh_collector_adopt(table, "a.so", &error));
  return text_of("%s", error.message);
}

Test(limits, on_a_plugins_faults_and_slots) {
  gh_fault faults[257];
  gh_root_set stack = sample_collector()->root_sets.items[1];
  gh_collector table = *sample_collector();
  for (size_t i = 0; i < GH_COUNT_OF(faults); i++)
    faults[i] = (gh_fault){text_of("f%zu", i), "", {"Crash"}};
  table.faults = (__typeof__(table.faults)){faults, 256, sizeof *faults};
  table.root_sets = (__typeof__(table.root_sets)){&stack, 1, sizeof stack};
  stack.layout = NULL;
  stack.capacity = 1 << 20;
  expect_text(complaint_about(&table), "");
  stack.capacity++;
  expect_part(complaint_about(&table), "a.so: the root set 'stack' must have 1 to 1048576 slots");
  table.faults.count++;
  expect_part(complaint_about(&table), "a.so: it declares 257 faults, and the limit is 256");
}

static void *open_with_exports(gh_host *host) {
  for (uint64_t i = 0; i < host->settings[0]; i++)
    host->export_memory(host, text_of("m%d", (int)i), host, 1);
  return host;
}

Test(limits, on_a_plugins_exports) {
  static const gh_spec no_clauses;
  static gh_log log;
  gh_collector table = *sample_collector();
  table.open = open_with_exports;
  gh_checker *checker =
      gh_checker_create(&table, &no_clauses,
                        (gh_checker_options){.register_count = 2, .checking = GH_CHECK_OFF}, &log);
  gh_checker_start(checker, (uint64_t[]){64, 0}, GH_NO_FAULT, false);
  cr_expect_eq(log.status, GH_HELD);
  gh_checker_start(checker, (uint64_t[]){65, 0}, GH_NO_FAULT, false);
  expect_part(log.error.message, "it exports more than 64 ranges and variables");
  gh_checker_free(checker);
}
