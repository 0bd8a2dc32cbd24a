/* A collector that offers every form of operation and cannot be run, and traces for it. */
#ifndef HARNESS_TESTS_SAMPLE_H
#define HARNESS_TESTS_SAMPLE_H

#include "../trace/read.h"

#define SAMPLE_HEADER "ghostheap-trace 1\ncollector sample1.0\n"

/* sample_collector.c, which the fuzzer shares and so does without Criterion */
const gh_collector *sample_collector(void);
bool is_same_trace(const trace *a, const trace *b);

/* sample.c */
/* A trace with random settings and valid operations. The caller frees it. */
trace draw_trace(size_t length);
/* The test ends if the text is refused. The caller frees the trace. */
trace parse_trace(const char *text, mention *expected);
/* Frees the trace. The text lasts as long as the test. */
const char *into_text(trace *given);

#endif
