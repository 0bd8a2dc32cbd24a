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

static void normalize(char *text) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  const char *from = text;
  if (strncmp(from, byte_order_mark, strlen(byte_order_mark)) == 0)
    from += strlen(byte_order_mark);
  for (; *from; from++) {
    if (*from != '\r')
      *text++ = *from;
    else if (from[1] != '\n')
      *text++ = '\n';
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
