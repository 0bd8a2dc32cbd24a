#include <ghostheap/support.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 14 };

typedef GH_VECTOR(char) bytes;

static bool read_bytes(bytes *text, const char *path, size_t limit, gh_error *error) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return gh_fail(error, "cannot read %s: %s", path, strerror(errno));
  do {
    GH_RESERVE(*text, text->count + CHUNK + 1);
    text->count += fread(text->items + text->count, 1, CHUNK, file);
  } while (!feof(file) && !ferror(file) && text->count <= limit);
  int problem = ferror(file) ? errno : 0;
  fclose(file);
  if (problem)
    return gh_fail(error, "cannot read %s: %s", path, strerror(problem));
  if (text->count > limit)
    return gh_fail(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
  if (text->count > 0 && strlen(text->items) != text->count)
    return gh_fail(error, "%s holds zero bytes, so it is binary or UTF-16; save it as UTF-8", path);
  return true;
}

/* What editors and web pages put into text, and the character that it stands for, if any. */
static const struct spelling {
  const char *written;
  char meant;
} spellings[] = {{"\r\n", '\n'}, {"\r", '\n'}, {"\xc2\xa0", ' '}, {"\xef\xbb\xbf", '\0'}};

static const struct spelling *spelling_at(const char *text) {
  for (const struct spelling *next = spellings; next < spellings + GH_COUNT_OF(spellings); next++)
    if (*text == *next->written && strncmp(text, next->written, strlen(next->written)) == 0)
      return next;
  return NULL;
}

static void normalize(char *text) {
  for (const char *from = text; *from;) {
    const struct spelling *found = spelling_at(from);
    if (!found)
      *text++ = *from;
    else if (found->meant)
      *text++ = found->meant;
    from += found ? strlen(found->written) : 1;
  }
  *text = '\0';
}

bool gh_source_read(gh_source *source, const char *path, size_t limit, gh_error *error) {
  bytes text = {gh_allocate(1, 1), 0, 1};
  if (!read_bytes(&text, path, limit, error)) {
    free(text.items);
    return false;
  }
  normalize(text.items);
  *source = (gh_source){.path = gh_format("%s", path), .text = text.items};
  return true;
}

void gh_source_free(gh_source *source) {
  free(source->path);
  free(source->text);
  *source = (gh_source){0};
}
