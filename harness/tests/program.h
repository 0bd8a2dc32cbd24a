/* Runs the ghostheap program as a user does, from a test of a SCRATCH_SUITE. */
#ifndef HARNESS_TESTS_PROGRAM_H
#define HARNESS_TESTS_PROGRAM_H

#include "testing.h"

#include <jansson.h>

#define PROGRAM "'" BUILD_DIR "/ghostheap'"

typedef struct outcome {
  const char *out;
  const char *err;
} outcome;

/* `arguments` are words for the shell. The test ends if the exit status is not `status`. */
outcome ghostheap(int status, const char *arguments);
/* The same with --json. The value lasts as long as the test. */
json_t *ghostheap_json(int status, const char *arguments);
/* Exit status 2, and this within the message. */
void expect_refusal(const char *arguments, const char *message);

/* The test ends if the key is missing or has another type. */
const char *string_at(const json_t *object, const char *key);
json_int_t integer_at(const json_t *object, const char *key);
size_t count_findings(const json_t *report);
json_t *only_finding(const json_t *report);
/* Whether a fault, as `list --json` has it, may be caught by this invariant. */
bool declares(const json_t *fault, const char *invariant);

#endif
