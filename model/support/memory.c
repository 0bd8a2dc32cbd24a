#include <ghostheap/support.h>

#include <stdlib.h>
#include <string.h>

static void *present(void *pointer) {
  if (!pointer)
    gh_out_of_memory();
  return pointer;
}

void *gh_allocate(size_t count, size_t size) {
  return present(calloc(count ? count : 1, size));
}

char *gh_format(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return present(length < 0 ? NULL : text);
}

FILE *gh_open_text(char **text, size_t *length) {
  return present(open_memstream(text, length));
}

void gh_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
  size_t larger = GH_MAX(wanted, *capacity + *capacity / 2 + 16);
  char *bytes;
  memcpy(&bytes, items, sizeof bytes);
  bytes = present(reallocarray(bytes, larger, item_size));
  memset(bytes + *capacity * item_size, 0, (larger - *capacity) * item_size);
  memcpy(items, &bytes, sizeof bytes);
  *capacity = larger;
}

void gh_copy_items(void *to, const void *from, size_t count, size_t item_size) {
  if (count > 0)
    memcpy(to, from, count * item_size);
}
