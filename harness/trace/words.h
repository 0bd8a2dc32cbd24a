/* Splits a trace into lines, and a line into words. */
#ifndef HARNESS_WORDS_H
#define HARNESS_WORDS_H

#include <ghostheap/collector.h>

/* More than any right line has, so a line that is cut off here is wrong anyway. */
enum { MAX_WORDS = 20 };

typedef struct word {
  const char *at;
  char text[GH_MAX_NAME + 2]; /* in lower case */
} word;

/* The word after the last is empty. */
typedef struct line {
  const gh_source *source;
  const char *start;
  word words[MAX_WORDS + 1];
} line;

line before_first_line(const gh_source *source);
/* Moves to the next line that has words. False at the end, where the line is empty. */
bool next_line(line *self);
/* Splits the line again, with dots as part of words, as a name or a version has them. */
void join_dots(line *self);

bool is_word(const word *self, const char *text);
bool fail_at(gh_error *error, const line *self, const word *culprit, const char *format, ...)
    GH_PRINTF(4, 5);
/* "expected WHAT, found ...", and then the hint. */
bool fail_expecting(gh_error *error, const line *self, const word *found, const char *what,
                    const char *hint);

#endif
