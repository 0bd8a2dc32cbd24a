/* How traces are dealt out to processes. */
#include "program.h"
#include "toy.h"

SCRATCH_SUITE(worker);

#define ONE_HEAP PLUGIN("toy-with-one-heap")

Test(worker, no_process_sees_two_heaps_and_the_budget_is_still_spent) {
  json_t *report =
      ghostheap_json(0, "check " ONE_HEAP " --fault wears-out --seed 1 --jobs 1 --ops 40000");
  cr_expect_gt(integer_at(report, "traces"), 20);
  cr_expect_eq(integer_at(report, "ops"), 40000);
}

Test(worker, failures_are_found_and_shrunk_with_a_process_for_each_heap) {
  static const char *const faults[] = {"loses-object", "crashes", "exits"};
  for (size_t i = 0; i < GH_COUNT_OF(faults); i++) {
    const char *search = text_of("--seed 1 --jobs 1 --ops 100000 --fault %s", faults[i]);
    json_t *shared = only_finding(ghostheap_json(1, text_of("check " TOY " %s", search)));
    json_t *apart = only_finding(ghostheap_json(1, text_of("check " ONE_HEAP " %s", search)));
    expect_text(string_at(apart, "invariant"), string_at(shared, "invariant"));
    cr_expect_eq(integer_at(apart, "ops"), integer_at(shared, "ops"));
  }
}

#define HEADER "ghostheap-trace 1\ncollector toy\n"

/* The heap is large enough for the audit to wait. */
Test(worker, a_stray_write_is_reported_where_it_was_made_however_the_trace_ends) {
  static const char *const plugins[] = {TOY, ONE_HEAP};
  static const char *const faults[] = {"scribbles-and-aborts", "scribbles-and-hangs"};
  static const char *const endings[] = {"r0.0 = r0", "collect"};
  for (size_t i = 0; i < 8; i++) {
    save("a.trace",
         text_of(HEADER "set roots 128\nfill tree 100\nr0 = r8\nr2 = new 0\n%s\n", endings[i / 4]));
    json_t *found = only_finding(
        ghostheap_json(1, text_of("replay a.trace --collector %s --fault %s --set timeout=100",
                                  plugins[i % 2], faults[i / 2 % 2])));
    expect_text(string_at(found, "invariant"), "StrayWrite");
    cr_expect_eq(integer_at(found, "ops"), 2);
  }
}

Test(worker, a_stray_write_is_seen_although_the_next_undoes_it) {
  save("a.trace", HEADER "r0 = r1\nr0 = r1\n");
  json_t *found = only_finding(
      ghostheap_json(1, "replay a.trace --collector " TOY " --fault counts-in-a-guard"));
  cr_expect_eq(integer_at(found, "ops"), 1);
}

Test(worker, a_search_reports_the_stray_write_and_not_the_crash_that_follows) {
  json_t *found =
      only_finding(ghostheap_json(1, CHECK_TOY "--ops 10000 --fault scribbles-and-aborts"));
  expect_text(string_at(found, "invariant"), "StrayWrite");
}

Test(worker, a_repeat_that_runs_out_of_time_is_neither_a_pass_nor_a_hang) {
  json_t *report = ghostheap_json(
      3, CHECK_TOY "--fault scribbles-and-tires --live 100 --time 0.5 --set timeout=500");
  cr_expect(strstr(string_at(report, "doubt"), "before the\noperation was found"));
}

Test(worker, a_large_heap_is_given_longer) {
  const char *replay = "replay a.trace --collector " TOY " --fault dawdles --set timeout=150";
  save("a.trace", HEADER "collect\n");
  expect_text(string_at(only_finding(ghostheap_json(1, replay)), "invariant"), "Hang");
  ghostheap(0, text_of("%s --set roots=8000000", replay));
}
