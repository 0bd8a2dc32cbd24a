/* When a finding is taken for another form of one that is known. */
#include "../search/finding.h"
#include "program.h"

#define CODE(name) (UINT64_C(1) << GH_OP_##name)

Test(finding, a_form_needs_all_that_a_distinctive_finding_does) {
  const signature known = {"ObjInv", .codes = CODE(NEW) | CODE(STEP), .edges = 1, .kinds = 8};
  signature found = known;
  found.codes |= CODE(FINALIZE);
  cr_expect(elaborates(&found, &known));
  cr_expect_not(elaborates(&known, &found));
  found.kinds = 4;
  cr_expect_not(elaborates(&found, &known));
  cr_expect_not(
      elaborates(&(signature){"Crash", .codes = ~UINT64_C(0), .edges = 1, .kinds = 8}, &known));
}

Test(finding, an_ordinary_finding_stands_for_no_other) {
  const signature found = {"Crash", .codes = CODE(NEW) | CODE(STORE) | CODE(FAIL), .kinds = 2};
  cr_expect_not(elaborates(&found, &(signature){"Crash", .codes = CODE(NEW), .kinds = 2}));
  cr_expect(elaborates(&found, &(signature){"Crash", .codes = CODE(NEW) | CODE(FAIL)}));
}
