/* What all the tests share. Criterion gives each test a process of its own. */
#ifndef GHOSTHEAP_TESTS_TESTING_H
#define GHOSTHEAP_TESTS_TESTING_H

#include <ghostheap/support.h>

#include <criterion/criterion.h>

#include <string.h>

/* Each test of this suite runs in a new, empty folder, which is also where specs are cached. */
#define SCRATCH_SUITE(name) TestSuite(name, .init = enter_scratch, .fini = leave_scratch)
void enter_scratch(void);
/* The same, where the test and what it starts each have 1 GiB and 20 s of processor time. Under a
 * sanitizer only the time is capped. */
void enter_capped_scratch(void);
void leave_scratch(void);

/* The strings that these return last as long as the test. */
const char *text_of(const char *format, ...) GH_PRINTF(1, 2);
const char *repeated(const char *piece, size_t times);
/* `before` and `after` around each number from 1 to `count`. */
const char *numbered(const char *before, const char *after, size_t count);
const char *contents_of(const char *path);
/* Returns the path. */
const char *save(const char *path, const char *text);

void expect_part(const char *text, const char *part);
void expect_text(const char *found, const char *wanted);

/* The same sequence in every run. */
uint32_t draw_below(uint32_t count);

/* Runs a shell command, and returns its exit status. */
int shell(const char *command);

#endif
