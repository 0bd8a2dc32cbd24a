#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

/* How many of the symbols that a file defines or needs have this in their names. */
static size_t count_symbols(const char *path, const char *part) {
  char line[4096];
  snprintf(line, sizeof line, "'%s' --format=just-symbols '%s'", NM, path);
  FILE *listing = popen(line, "r");
  cr_assert_not_null(listing);
  size_t count = 0;
  while (fgets(line, sizeof line, listing))
    count += strstr(line, part) != NULL;
  cr_assert_eq(pclose(listing), 0);
  return count;
}

Test(symbols, only_a_plugin_has_any_of_ghostheaps) {
  cr_expect_gt(count_symbols(STANDALONE, "cheney_collect"), 0);
  cr_expect_gt(count_symbols(STANDALONE, "marksweep_collect"), 0);
  cr_expect_eq(count_symbols(STANDALONE, "gh_"), 0);
  cr_expect_gt(count_symbols(PLUGIN, "gh_"), 0);
}
