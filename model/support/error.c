#include <ghostheap/support.h>

#include <string.h>

enum { QUOTED_EACH_SIDE = 80 };

GH_PRINTF(2, 0) static void append(gh_error *error, const char *format, va_list arguments) {
  size_t used = strlen(error->message);
  vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

bool gh_fail_more(gh_error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
  return false;
}

bool gh_fail(gh_error *error, const char *format, ...) {
  snprintf(error->message, sizeof error->message, "error: ");
  va_list arguments;
  va_start(arguments, format);
  append(error, format, arguments);
  va_end(arguments);
  return false;
}

static bool continues_character(char byte) {
  return (byte & 0xc0) == 0x80;
}

static void quote_line(gh_error *error, const char *line, const char *at) {
  const char *from = at - GH_MIN(at - line, QUOTED_EACH_SIDE);
  size_t rest = strcspn(at, "\n");
  int length = (int)(at - from) + (int)GH_MIN(rest, QUOTED_EACH_SIDE);
  gh_fail_more(error, "\n  %.*s\n  ", length, from);
  for (; from < at; from++)
    if (!continues_character(*from))
      gh_fail_more(error, "%c", *from == '\t' ? '\t' : ' ');
  gh_fail_more(error, "^");
}

bool gh_fail_at(gh_error *error, const gh_source *source, const char *at, const char *format,
                va_list arguments) {
  const char *line = source->text;
  size_t number = 1;
  for (const char *byte = line; byte < at; byte++) {
    if (*byte == '\n') {
      line = byte + 1;
      number++;
    }
  }
  snprintf(error->message, sizeof error->message, "%s:%zu:%td: error: ", source->path, number,
           at - line + 1);
  append(error, format, arguments);
  quote_line(error, line, at);
  return false;
}
