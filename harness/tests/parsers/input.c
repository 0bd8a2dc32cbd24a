#include "input.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void insist(bool holds, const char *detail) {
  if (!holds) {
    fprintf(stderr, "%s\n", detail);
    abort();
  }
}

void insist_on_place(const gh_error *error, const char *path) {
  bool is_about_whole_file = strncmp(error->message, "error: ", strlen("error: ")) == 0;
  insist(strstr(error->message, is_about_whole_file ? path : ": error: "), error->message);
}

/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The input goes through a file, as a user's does. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  int file = memfd_create("input", MFD_CLOEXEC);
  insist(write(file, bytes, size) == (ssize_t)size, "cannot write the input");
  char *path = gh_format("/proc/self/fd/%d", file);
  try_file(path);
  free(path);
  close(file);
  return 0;
}
/* NOLINTEND(readability-identifier-naming) */
