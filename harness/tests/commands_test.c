/* What is made from the tables of commands and options: help, man pages and completion. */
#include "../commands/table.h"
#include "program.h"

SCRATCH_SUITE(commands);

/* Without the descriptions, and each followed by a space. */
static const char *offers(const char *words) {
  cr_assert_eq(
      shell(text_of(PROGRAM " complete -- %s >all && cut -f1 all | tr '\\n' ' ' >offers", words)),
      0, "%s", words);
  return contents_of("offers");
}

Test(commands, each_option_of_each_command_is_in_its_help_its_man_page_and_its_completion) {
  ghostheap(0, "write-man-pages man");
  cr_assert_eq(shell("groff -man -ww -z man/*.1 2>warnings"), 0);
  expect_text(contents_of("warnings"), "");
  for (const command *listed = commands; listed->summary; listed++) {
    const char *help = ghostheap(0, text_of("help %s", listed->name)).out;
    const char *completed = offers(text_of("%s --", listed->name));
    cr_assert_eq(shell(text_of("sed 's/\\\\f.//g; s/\\\\&//g; s/\\\\-/-/g' "
                               "man/$(echo ghostheap %s | tr ' ' -).1 >page",
                               listed->name)),
                 0);
    const char *page = contents_of("page");
    for (int i = 0; i < OPTION_COUNT; i++) {
      const char *name = option_forms[i].name;
      bool wanted = accepts(listed->options, i);
      cr_expect_eq(!!strstr(help, text_of("\n  --%s ", name)), wanted, "%s %s", listed->name, name);
      cr_expect_eq(!!strstr(page, text_of(".TP\n--%s ", name)), wanted, "%s %s", listed->name,
                   name);
      cr_expect_eq(!!strstr(completed, text_of("--%s ", name)), wanted, "%s %s", listed->name,
                   name);
    }
  }
}

Test(commands, complete_word_by_word) {
  save("a.trace", "ghostheap-trace 1\ncollector mini-incremental\ncollect\n");
  const char *cases[][2] = {
      {"s", "shrink spec "},
      {"spec c", "compile check "},
      {"co", ""},
      {"check mini-", "mini-cheney mini-incremental mini-marksweep "},
      {"check --seed 1 mini-c", "mini-cheney "},
      {"check ./", "/files "},
      {"check mini-incremental --fault no-w", "no-write-barrier "},
      {"check mini-incremental --fault=no-w", "--fault=no-write-barrier "},
      {"check mini-cheney --fault no-w", ""},
      {"replay a.trace --fault no-w", "no-write-barrier "},
      {"replay --collector mini-incremental --fault no-w", "no-write-barrier "},
      {"check incremental --set barr", "barrier= "},
      {"check incremental --set barrier=sn", "barrier=snapshot "},
      {"check incremental --set=barrier=sn", "--set=barrier=snapshot "},
      {"check x --checking ''", "incremental full off "},
      {"check x --seed ''", ""},
      {"check x --out ''", "/folders "},
      {"check x --json --sp", "--spec "},
      {"check nothing --fault ''", ""},
      {"explore mini-cheney --without coll", "collect "},
      {"spec diff a ''", "/files "},
      {"nothing at ''", ""},
  };
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++)
    cr_expect_str_eq(offers(cases[i][0]), cases[i][1], "%s: %s", cases[i][0], offers(cases[i][0]));
  expect_part(ghostheap(0, "complete -- chec").out, "check\tSearch until");
}
