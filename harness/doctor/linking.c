/* A global function of a plugin gives way to one of the same name in the C library, which has such
 * names as `step`, `poll` and `shutdown`. The crash that follows looks like the collector's. */
#include "questions.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Its name there, or NULL. A heap from malloc may well be closed by `free`. */
static const char *name_in_c_library(void *word) {
  Dl_info found;
  bool is_there = dladdr(word, &found) && strstr(found.dli_fname, "/libc.so");
  return is_there && (uintptr_t)word != (uintptr_t)free ? found.dli_sname : NULL;
}

bool has_its_own_callbacks(patient *self) {
  void *words[sizeof(gh_collector) / sizeof(void *)];
  memcpy(words, self->collector, sizeof words);
  for (size_t i = 0; i < GH_COUNT_OF(words); i++) {
    const char *name = name_in_c_library(words[i]);
    if (!name)
      continue;
    prescribe(give_answer(self, ASK_CALLBACKS, NULL, FAULTY,
                          "A callback is the C library's `%s`, which has taken the place of a "
                          "function with the same name.",
                          name),
              "Make that function static, or link the plugin with -Wl,-Bsymbolic.");
    return false;
  }
  return true;
}
