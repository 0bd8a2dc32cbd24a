/* What a unit learns from an index is forgotten when anything that the index read changes. */
#include "program.h"

SCRATCH_SUITE(index);

static json_int_t operations_until_failure(const char *checking, int seed) {
  const char *command = "check mini-cheney --spec a.gcspec --live 30 --jobs 1 --ops 100000";
  json_t *report =
      ghostheap_json(1, text_of("%s --checking %s --seed %d", command, checking, seed));
  expect_text(string_at(only_finding(report), "invariant"), "FewPredecessors");
  return integer_at(report, "ops");
}

/* Only the later keys can fail, and those are answered from the index. */
Test(index, incremental_checking_agrees_with_full) {
  save("a.gcspec", "memory cells\n"
                   "invariant FewPredecessors:\n"
                   "  forall o in toAbs ::\n"
                   "    (count a in cells :: addr(cells[a]) == o) < 3 || int(toAbs[o]) < 20\n");
  for (int seed = 1; seed <= (SANITIZED ? 2 : 6); seed++)
    cr_expect_eq(operations_until_failure("incremental", seed),
                 operations_until_failure("full", seed), "seed %d", seed);
}
