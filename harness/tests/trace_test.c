#include "../trace/read.h"
#include "../trace/syntax.h"
#include "sample.h"
#include "testing.h"

SCRATCH_SUITE(traces);

Test(traces, are_read_back_as_they_were_written) {
  for (size_t round = 0; round < 200; round++) {
    trace drawn = draw_trace(round % 40);
    trace copy = {0};
    trace_assign(&copy, &drawn);
    const char *text = into_text(&copy);
    mention expected;
    trace read = parse_trace(text, &expected);
    cr_assert(is_same_trace(&read, &drawn), "%s", text);
    trace_free(&drawn);
    trace_free(&read);
  }
}

/* The trace as the program would write it, or the error. */
static const char *reading_of(const char *text) {
  gh_source source;
  gh_error error;
  mention name;
  mention expected;
  trace result = {0};
  cr_assert(gh_source_read(&source, save("a.trace", text), MAX_TRACE_BYTES, &error));
  bool read = read_collector_name(&source, &name, &error) &&
              read_trace(&source, sample_collector(), &result, &expected, &error);
  gh_source_free(&source);
  if (read)
    return into_text(&result);
  trace_free(&result);
  return text_of("%s", error.message);
}

Test(traces, have_a_spelling_for_every_operation) {
  const char *text = SAMPLE_HEADER "fault no-barrier\nset mode lazy\n\n"
                                   "r0 = new 2\nr1 = new pair\nr2 = new big-array 50\n"
                                   "r0.1 = r1\nr0.class = nil\nr0[r1] = statics.1\n"
                                   "r2 = r0.1\nstack.5 = r0.weak-next\nr2 = r0[stack.0]\n"
                                   "r2 = r0\nr1 = nil\nr0.0 = r1 via memcpy\ndefragment\n"
                                   "r1.1 = 7\nstatics.2 = 0xffffffffffffffff\nr1.1 = address r0\n"
                                   "r3 = r0 + 8\nr3 = outside 1\npush stack 1\npop stack\n"
                                   "step\nstep 5\nfinish\ncollect\n";
  expect_text(reading_of(text), text);
}

Test(traces, mean_the_same_however_people_save_them) {
  static const char *const variants[] = {
      "\xef\xbb\xbfghostheap-trace 1\r\ncollector sample1.0\r\nset cells 8\r\nr0.1 = r1\r\n",
      "ghostheap-trace 1\rcollector sample1.0\rset cells 8\rr0.1 = r1",
      "\n# Found on Monday.\nghostheap-trace 1 # v1\nset cells 8\n\ncollector sample1.0#\n"
      "r0.1 = r1 # \xc3\xa9\n\n \n# the end",
      "  ghostheap-trace\t1 \n\tcollector   sample1.0\t\nset cells=8\nr0.1=r1 \n",
      "Ghostheap-Trace 1\nCOLLECTOR Sample1.0\nSet Cells = 0X8\nR0.1 = R1\n",
      SAMPLE_HEADER "set\xc2\xa0"
                    "cells 08\nr0.1\xc2\xa0=\xc2\xa0r1\xc2\xa0\n",
  };
  for (size_t i = 0; i < GH_COUNT_OF(variants); i++)
    expect_text(reading_of(variants[i]), SAMPLE_HEADER "set cells 8\n\nr0.1 = r1\n");
}

Test(traces, have_as_many_registers_as_they_name) {
  expect_text(reading_of(SAMPLE_HEADER "statics.0 = nil\nr19999999 = statics.0\n"),
              SAMPLE_HEADER "set roots 20000000\n\nstatics.0 = nil\nr19999999 = statics.0\n");
}

Test(traces, with_a_bad_start_are_refused) {
  static const char *const cases[][2] = {
      {"", "1:1: error: a trace starts with 'ghostheap-trace 1'"},
      {"ghostheap-trace", "1:16: error: expected the format's version"},
      {"ghostheap-trace 2\n", "1:17: error: this ghostheap reads traces up to version 1"},
      {"ghostheap-trace 1\ncolector x\n",
       "2:1: error: the header has no 'collector NAME' line; did you mean 'collector'?"},
      {"ghostheap-trace 1\ncollector ../x.so\n", "2:13: error: expected the end of the line"},
  };
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++)
    expect_part(reading_of(cases[i][0]), text_of("a.trace:%s", cases[i][1]));
}

Test(traces, with_a_bad_line_are_refused_with_the_place_and_the_cause) {
  static const char *const cases[][3] = {
      {"fault no-barier", "3:7", "did you mean 'no-barrier'?"},
      {"fualt no-barrier", "3:1", "did you mean 'fault'?"},
      {"collector sample1.0", "3:1", "there is already a 'collector' line"},
      {"set cels 4", "3:5", "did you mean 'cells'?"},
      {"set cells 1001", "3:11", "cells must be a number from 1 to 1000, not '1001'"},
      {"set cells 1,000", "3:12", "expected the end of the line"},
      {"set cells 1.5", "3:11", "not '1.5'"},
      {"set mode lzay", "3:10", "did you mean 'lazy'?"},
      {"set cells 4\nset cells 5", "4:5", "'cells' is set twice"},
      {"expect failure", "3:8", "expected 'violated' or 'held'"},
      {"expect violated", "3:16", "expected an invariant's name"},
      {"expect violated ObjInv on linux", "3:27", "expected versions such as"},
      {"collect\nset cells 4", "4:1", "'set' must come before the operations"},
      {"colect", "3:1", "did you mean 'collect'?"},
      {"collect now", "3:9", "expected the end of the line"},
      {"step twice", "3:6", "expected a count"},
      {"r0 = nwe 2", "3:6", "did you mean 'new'?"},
      {"r0 = new piar", "3:10", "did you mean 'pair'?"},
      {"r0 = new 101", "3:1", "the length must be from 0 to 100"},
      {"r0 = new -1", "3:10", "found '-1'"},
      {"r0.clas = r1", "3:4", "did you mean 'class'?"},
      {"r0[r1 = r2", "3:7", "expected ']'"},
      {"r0.0 =", "3:7", "found the end of the line"},
      {"r20000000 = nil", "3:1", "a root up to r19999999"},
      {"nil = r0", "3:1", "found 'nil'"},
      {"statics.3 = nil", "3:9", "the number of a slot that this set has"},
      {"r0.0 = 0x10000000000000000", "3:8", "a number"},
      {"step 0", "3:1", "the count must be from 1 to 16777216"},
      {"step 16777217", "3:1", "the count must be from 1 to 16777216"},
      {"push statics 0", "3:1", "'statics' is not a stack"},
      {"push stack 2", "3:1", "the frame must be from 0 to 1"},
      {"memcpy", "3:1", "write this as 'r0.0 = r1 via memcpy'"},
      {"r0.0 = r1 via defragment", "3:1", "'defragment' is not a way to store"},
  };
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++) {
    const char *message = reading_of(text_of(SAMPLE_HEADER "%s\n", cases[i][0]));
    expect_part(message, text_of("a.trace:%s: error: ", cases[i][1]));
    expect_part(message, cases[i][2]);
  }
}

Test(traces, with_a_number_too_long_to_keep_are_refused_and_not_misread) {
  expect_part(reading_of(text_of(SAMPLE_HEADER "r0 = new %s7\n", repeated("0", 200))),
              "a.trace:3:10: error: ");
}

Test(traces, that_are_damaged_are_read_or_refused_with_a_place) {
  static const char replacements[] = " \n#.[]=+-r09x\xc2\xa0";
  for (int round = 0; round < 500; round++) {
    trace drawn = draw_trace(6);
    const char *text = into_text(&drawn);
    uint32_t cut = draw_below((uint32_t)strlen(text));
    const char *rest = text + (round % 2 ? cut + 1 : draw_below((uint32_t)strlen(text)));
    char replacement = replacements[draw_below(sizeof replacements - 1)];
    const char *reading = reading_of(text_of("%.*s%c%s", (int)cut, text, replacement, rest));
    cr_assert(strstr(reading, "a.trace:") == reading || !strcmp(reading_of(reading), reading), "%s",
              reading);
  }
}

Test(traces, expect_a_failure_only_of_the_versions_that_they_name) {
  static const struct {
    const char *versions;
    bool include_1_0_9;
  } cases[] = {
      {"1.0.9", true},   {"1.0.8", false},   {"1.0.0..1.0.10", true}, {"1.0.9..1.0.9", true},
      {"..1.0.9", true}, {"..1.0.8", false}, {"1.0.9..", true},       {"1.0.10..", false},
  };
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++) {
    const char *text = text_of(SAMPLE_HEADER "expect violated ObjInv on %s\n", cases[i].versions);
    mention expected;
    trace result = parse_trace(text, &expected);
    expect_text(mentioned(&expected)->text, cases[i].include_1_0_9 ? "objinv" : "");
    trace_free(&result);
  }
}

Test(traces, of_the_sample_can_have_every_operation) {
  for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
    cr_expect(collector_offers(sample_collector(), code), "%s", op_forms[code].name);
}

Test(traces, cannot_open_a_second_heap_of_a_collector_that_has_only_one) {
  gh_collector single = *sample_collector();
  single.traits |= GH_ONE_HEAP;
  cr_expect(collector_offers(&single, GH_OP_SHUTDOWN));
  cr_expect_not(collector_offers(&single, GH_OP_OPEN));
}
