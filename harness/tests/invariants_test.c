/* docs/invariants.md, which ci/invariants writes. */
#include "program.h"

#include <ghostheap/compiled.h>

#include <dlfcn.h>
#include <glob.h>

SCRATCH_SUITE(invariants);

Test(invariants, page_is_current) {
  cr_expect_eq(shell("'" SOURCE_DIR "/ci/invariants' --check >log 2>&1"), 0, "%s",
               contents_of("log"));
}

/* The script reads a spec by its lines, so this holds it to what the compiler makes of them. */
Test(invariants, page_has_every_clause_of_the_compiled_specs) {
  const char *page = contents_of(SOURCE_DIR "/docs/invariants.md");
  glob_t objects;
  cr_assert_eq(glob(BUILD_DIR "/" GHOSTHEAP_LIBRARY "/specs/*.so", 0, NULL, &objects), 0);
  for (size_t i = 0; i < objects.gl_pathc; i++) {
    const gh_spec *spec = dlsym(dlopen(objects.gl_pathv[i], RTLD_NOW), GH_SPEC_SYMBOL);
    cr_assert(spec, "%s", dlerror());
    for (const gh_clause *next = spec->clauses; next < spec->clauses + spec->clause_count; next++) {
      const char *name = spec->sites[next->site].text;
      cr_expect(*next->description && strstr(page, text_of("| `%s` |", name)) &&
                    strstr(page, text_of("| %s |\n", next->description)),
                "%s: %s", name, next->description);
    }
  }
  globfree(&objects);
}
