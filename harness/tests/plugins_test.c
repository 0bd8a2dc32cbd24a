/* Whatever a user's plugin does, the program lives to report it. */
#include "program.h"
#include "toy.h"

SCRATCH_SUITE(plugins);

typedef struct bug {
  const char *fault;
  const char *invariant;
  json_int_t ops;
  const char *witness;
} bug;

static void expect_finding(const char *plugin, bug wanted) {
  const json_t *found = only_finding(ghostheap_json(
      1, text_of("check %s --fault %s --seed 1 --jobs 1 --ops 1000000", plugin, wanted.fault)));
  expect_text(string_at(found, "invariant"), wanted.invariant);
  expect_part(string_at(found, "witness"), wanted.witness);
  cr_expect_eq(integer_at(found, "ops"), wanted.ops, "%s", string_at(found, "text"));
  cr_expect_eq(shell(text_of("%s >replayed", string_at(found, "replay"))), 1);
  expect_part(contents_of("replayed"), text_of("%s is violated", wanted.invariant));
}

Test(plugins, a_sound_one_holds_on_lent_memory_on_malloc_and_as_new_writes_it) {
  static const char *const plugins[] = {TOY, PLUGIN("toy-on-malloc"), PLUGIN("template")};
  for (size_t i = 0; i < GH_COUNT_OF(plugins); i++) {
    const json_t *report =
        ghostheap_json(0, text_of("check %s --seed 1 --jobs 1 --ops 20000", plugins[i]));
    cr_expect_gt(integer_at(json_object_get(report, "exercised"), "freed"), 100);
  }
}

Test(plugins, a_death_is_a_finding) {
  expect_finding(TOY, (bug){"crashes", "Crash", 3, "signal 11"});
  expect_finding(TOY, (bug){"exits", "Crash", 3, "exited with status 0"});
  expect_finding(TOY, (bug){"aborts", "Crash", 3, "toy: assertion failed"});
  expect_finding(TOY, (bug){"open-crashes", "Crash", 0, "toy: no heap today"});
}

Test(plugins, a_failure_at_the_start_becomes_a_trace_that_holds_once_it_is_fixed) {
  const json_t *found = only_finding(ghostheap_json(1, CHECK_TOY "--fault open-crashes"));
  ghostheap(0, text_of("replay %s --collector " TOY " --fault none", string_at(found, "trace")));
}

Test(plugins, a_hang_is_a_finding) {
  expect_finding(TOY " --set timeout=500", (bug){"hangs", "Hang", 3, "not returned after 500 ms"});
}

Test(plugins, misuse_of_lent_memory_is_a_finding) {
  expect_finding(TOY, (bug){"overruns-space", "Crash", 1, "on touching address 0x"});
  expect_finding(TOY, (bug){"overruns-block", "StrayWrite", 1, "offset 24 of the block of 24"});
  expect_finding(TOY, (bug){"writes-to-freed", "StrayWrite", 3, "offset 16 of the freed block"});
  expect_finding(TOY, (bug){"frees-twice", "BadFree", 3, "has been freed already"});
}

Test(plugins, a_lost_object_and_a_leak_are_findings_on_lent_memory_and_on_malloc) {
  const bug lost = {"loses-object", "ObjInv", 5, "found no object, expected #"};
  const bug leak = {"leaks", "Effective", 3, "n = #1"};
  expect_finding(TOY, lost);
  expect_finding(TOY, leak);
  expect_finding(PLUGIN("toy-on-malloc"), lost);
  expect_finding(PLUGIN("toy-on-malloc"), leak);
}

Test(plugins, what_a_dying_collector_prints_cannot_steer_the_terminal) {
  const char *report = ghostheap(1, CHECK_TOY "--fault aborts --ops 1000000").out;
  expect_part(report, "toy: assertion failed");
  cr_expect_null(strchr(report, '\x1b'));
}

Test(plugins, a_failure_that_needs_earlier_heaps_is_inconclusive) {
  const json_t *report = ghostheap_json(3, CHECK_TOY "--fault wears-out --ops 5000");
  expect_text(string_at(report, "verdict"), "inconclusive");
  expect_part(string_at(report, "doubt"), "keeps state from one heap to the next");
  cr_expect_eq(count_findings(report), 0);
}

Test(plugins, an_adapter_that_cannot_go_on_is_an_error) {
  expect_refusal(CHECK_TOY "--fault open-fails", "error: toy: open returned NULL");
  expect_refusal(CHECK_TOY "--fault gives-up", "error: toy: the moon is full");
}

Test(plugins, a_malformed_one_is_refused_with_its_path_and_the_cause) {
  save("text.so", repeated("This is not a shared object.\n", 10));
  expect_refusal("check text.so", "text.so: invalid ELF header");
  expect_refusal("check ./absent.so", "./absent.so: No such file");
  cr_assert_eq(shell("head -c 2000 " TOY " >cut.so"), 0);
  expect_refusal("check cut.so", "cut.so");
  expect_refusal("check " PLUGIN("no-table"), "no-table.so is not a plugin");
  expect_refusal("check " PLUGIN("wrong-version"),
                 "wrong-version.so: it was built for plugin interface 99");
  expect_refusal("check " PLUGIN("no-callbacks"),
                 "no-callbacks.so: the callback 'open' is missing");
  expect_refusal("check " PLUGIN("crashing-constructor"),
                 "crashing-constructor.so was killed by signal 6 (Aborted) while it was being "
                 "loaded:\nno licence key");
}

Test(plugins, a_trace_cannot_load_one) {
  cr_assert_eq(shell("cp " TOY " toy.so"), 0);
  save("a.trace", "ghostheap-trace 1\ncollector toy.so\ncollect\n");
  expect_refusal("replay a.trace", "a.trace:2:11: error: there is no collector 'toy.so'");
  ghostheap(0, "replay a.trace --collector toy.so");
}
