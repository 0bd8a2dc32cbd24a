/* Text from outside, written so that whatever reads it takes it for text. */
#ifndef HARNESS_QUOTING_H
#define HARNESS_QUOTING_H

#include <stdio.h>

/* For a terminal. Line ends and tabs stay. A '?' stands for any other control character, for one
 * that reorders or breaks a line, and for a byte that is not UTF-8. */
void put_text(FILE *out, const char *text);
/* The same, with `indent` before each line and a line end after it. */
void put_indented(FILE *out, const char *indent, const char *text);
/* The same as put_text, for the content of an XML or HTML element or a quoted attribute. */
void put_markup(FILE *out, const char *text);
/* One word for any POSIX shell, which is safe on a terminal too. */
void put_shell_word(FILE *out, const char *text);

#endif
