/* A program that links libghostheap. */
#include <ghostheap/spec.h>

#include <stdlib.h>

void gh_out_of_memory(void) {
  abort();
}

int main(int argc, char **argv) {
  gh_error error;
  char *code = argc == 2 ? gh_spec_compile(argv[1], ".", &error) : NULL;
  int status = code ? EXIT_SUCCESS : EXIT_FAILURE;
  free(code);
  return status;
}
