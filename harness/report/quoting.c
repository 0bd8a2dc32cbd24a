#include "quoting.h"

#include "../system/process.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>
#include <wchar.h>

static const struct {
  wchar_t first;
  wchar_t last;
} unsafe[] = {
    {0x0000, 0x0008},     /* controls, but for the tab and the line end */
    {0x000b, 0x001f},     /* more of them */
    {0x007f, 0x009f},     /* and the rest */
    {0x061c, 0x061c},     /* a directional mark */
    {0x200e, 0x200f},     /* the other two */
    {0x2028, 0x202e},     /* separators of lines, embeddings and overrides */
    {0x2066, 0x2069},     /* isolates */
    {0xfffe, 0xffff},     /* which XML forbids */
    {0x110000, WCHAR_MAX} /* past the end of Unicode */
};

/* Returns how many bytes the first character has, or zero if they are not UTF-8. */
static size_t decode(const char *text, wchar_t *code) {
  static iconv_t decoder;
  if (!decoder && (decoder = iconv_open("WCHAR_T", "UTF-8")) == (iconv_t)-1)
    die_of("decode UTF-8");
  char *from = (char *)text;
  char *to = (char *)code;
  iconv(decoder, &from, &(size_t){strnlen(text, 4)}, &to, &(size_t){sizeof *code});
  return (size_t)(from - text);
}

typedef struct character {
  size_t length;
  bool is_safe;
} character;

static character character_at(const char *text) {
  wchar_t code = (unsigned char)*text;
  size_t length = isascii(code) ? 1 : decode(text, &code);
  bool is_safe = length > 0;
  for (size_t i = 0; i < GH_COUNT_OF(unsafe) && code >= unsafe[i].first; i++)
    is_safe &= code > unsafe[i].last;
  return (character){GH_MAX(length, 1), is_safe};
}

/* Returns what follows it. */
static const char *put_character(FILE *out, const char *text) {
  character next = character_at(text);
  if (next.is_safe)
    fwrite(text, 1, next.length, out);
  else
    fputc('?', out);
  return text + next.length;
}

void put_text(FILE *out, const char *text) {
  while (*text)
    text = put_character(out, text);
}

void put_indented(FILE *out, const char *indent, const char *text) {
  for (; *text; text += *text == '\n') {
    fputs(indent, out);
    while (*text && *text != '\n')
      text = put_character(out, text);
    fputc('\n', out);
  }
}

void put_markup(FILE *out, const char *text) {
  while (*text) {
    if (strchr("<>&\"'", *text))
      fprintf(out, "&#%d;", *text++);
    else
      text = put_character(out, text);
  }
}

static bool can_be_copied(const char *text) {
  for (character next; *text; text += next.length) {
    next = character_at(text);
    if (!next.is_safe || strchr("\n\t", *text))
      return false;
  }
  return true;
}

static void put_in_quotes(FILE *out, const char *text) {
  fputc('\'', out);
  for (; *text; text++)
    fprintf(out, *text == '\'' ? "'\\'%c" : "%c", *text);
  fputc('\'', out);
}

static void put_in_octal(FILE *out, const char *text) {
  fputs("\"$(printf '", out);
  for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
    fprintf(out, isalnum(*byte) || strchr("./_", *byte) ? "%c" : "\\%03o", *byte);
  fputs("')\"", out);
}

void put_shell_word(FILE *out, const char *text) {
  const char *unusual = text;
  while (isalnum((unsigned char)*unusual) || (*unusual && strchr("+,-./:@_", *unusual)))
    unusual++;
  if (*text && !*unusual)
    fputs(text, out);
  else
    (can_be_copied(text) ? put_in_quotes : put_in_octal)(out, text);
}
