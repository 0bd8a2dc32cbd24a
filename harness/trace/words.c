#include "words.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(const char *text, bool dots) {
  unsigned char byte = (unsigned char)*text;
  return isalnum(byte) || byte == '_' || byte == '-' || (dots && byte == '.') || !isascii(byte);
}

/* Returns what follows the word. One that is too long for any name is cut short, and marked so
 * that what is left cannot pass for a number. */
static const char *read_word(word *self, const char *text, bool dots) {
  size_t length = !strchr("#\n", *text);
  while (is_in_word(text, dots) && is_in_word(text + length, dots))
    length++;
  size_t kept = GH_MIN(length, sizeof self->text - 1);
  for (size_t i = 0; i < kept; i++)
    self->text[i] = (char)tolower((unsigned char)text[i]);
  if (kept < length)
    self->text[kept - 1] = '~';
  self->text[kept] = '\0';
  self->at = text;
  return text + length;
}

static void split(line *self, bool dots) {
  const char *text = self->start;
  for (word *next = self->words; next < self->words + MAX_WORDS; next++) {
    text = read_word(next, text + strspn(text, " \t\f\v"), dots);
    if (!next->text[0])
      return;
  }
  self->words[MAX_WORDS] = (word){.at = text};
}

line before_first_line(const gh_source *source) {
  return (line){.source = source};
}

bool next_line(line *self) {
  do {
    const char *end = self->start ? strchrnul(self->start, '\n') : NULL;
    self->start = end ? end + (*end == '\n') : self->source->text;
    split(self, false);
  } while (!self->words[0].text[0] && *self->start);
  return self->words[0].text[0];
}

void join_dots(line *self) {
  split(self, true);
}

bool is_word(const word *self, const char *text) {
  return strcmp(self->text, text) == 0;
}

bool fail_at(gh_error *error, const line *self, const word *culprit, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  gh_fail_at(error, self->source, culprit->at, format, arguments);
  va_end(arguments);
  return false;
}

bool fail_expecting(gh_error *error, const line *self, const word *found, const char *what,
                    const char *hint) {
  if (!found->text[0])
    return fail_at(error, self, found, "expected %s, found the end of the line", what);
  return fail_at(error, self, found, "expected %s, found '%.*s'%s", what, (int)strlen(found->text),
                 found->at, hint);
}
