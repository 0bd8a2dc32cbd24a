#include "loading.h"

#include <ghostheap/spec.h>

#include <dlfcn.h>
#include <stdlib.h>

const gh_spec *load_spec(const char *path) {
  gh_error error;
  char *code = gh_spec_compile(path, SOURCE_DIR "/specs", &error);
  cr_assert(code, "%s", error.message);
  save("spec.c", code);
  free(code);
  cr_assert_eq(shell(COMPILE_SPEC " -o spec.so spec.c"), 0);
  void *library = dlopen("./spec.so", RTLD_NOW);
  cr_assert(library, "%s", dlerror());
  return dlsym(library, GH_SPEC_SYMBOL);
}
