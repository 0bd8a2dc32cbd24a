/* Text from a plugin, a spec, a trace, a file's name or a crash stays text wherever it goes. */
#include "../report/quoting.h"
#include "plugins/heckle.h"
#include "program.h"
#include "toy.h"

#include <stdlib.h>
#include <unistd.h>

#define HEADER "ghostheap-trace 1\ncollector toy\n"
/* For the shell, which finds the files by these patterns. */
#define HECKLER " ./h*.so "
#define SPEC " --spec h*.gcspec "
#define BRIEF " --seed 1 --jobs 1 --ops 2000 "

static void enter(void) {
  enter_scratch();
  if (symlink(PLUGIN_DIR "/heckler.so", HECKLE ".so"))
    abort();
  save(HECKLE ".trace", HEADER "r0 = new\ncollect\n");
  save(HECKLE ".gcspec", "/// " HECKLE " */ ?\?/\n"
                         "invariant Empty: /* " HECKLE " */ size(toAbs) == 0\n");
}

TestSuite(hostile, .init = enter, .fini = leave_scratch);

/* But for the "é", which must get through, all of it is printable ASCII in lines. */
static void expect_tame(const char *text) {
  expect_part(text, "h\xc3\xa9?[2J");
  for (const char *next = text; *next; next++) {
    bool is_tame = (*next >= ' ' && *next <= '~') || strchr("\n\t\xc3\xa9", *next);
    cr_assert(is_tame, "byte %td, %#x, in:\n%s", next - text, (unsigned char)*next, text);
  }
  cr_expect_neq(access("obeyed", F_OK), 0);
}

static const char *tame_output_of(int status, const char *arguments) {
  ghostheap(status, arguments);
  cr_assert_eq(shell("cat stdout stderr | tr '\\r' '\\033' >both"), 0);
  expect_tame(contents_of("both"));
  return contents_of("both");
}

Test(hostile, text_is_tame_on_the_terminal) {
  tame_output_of(0, "list" HECKLER);
  tame_output_of(0, "replay . --collector" HECKLER);
  tame_output_of(1, "check" HECKLER BRIEF "--fault crashes");
  tame_output_of(2, "check" HECKLER BRIEF "--fault gives-up");
  tame_output_of(1, "explore" HECKLER SPEC "--cells 1 --roots 1 --jobs 1");
  tame_output_of(2, "check" HECKLER "--set h*.so");
  tame_output_of(2, "h*.so");
  save("bad.trace", HEADER "collect " HECKLE);
  tame_output_of(2, "replay bad.trace --collector" HECKLER);
  save("bad.gcspec", "invariant " HECKLE);
  tame_output_of(2, "spec lint bad.gcspec");
}

Test(hostile, text_comes_through_the_generated_c_unchanged_and_is_never_code) {
  const char *output = tame_output_of(1, "check" HECKLER SPEC BRIEF);
  expect_part(output, "'\"<a>&]]>$(touch obeyed)`touch obeyed`%n%s@@\\ */ ?\?/\n");
  expect_part(output, "size(toAbs) == 0");
}

Test(hostile, paths_in_a_printed_command_are_the_same_to_the_shell) {
  const char *run = "check" HECKLER SPEC BRIEF "--out \"-\n$(ls h*.so)\"";
  const char *command = string_at(only_finding(ghostheap_json(1, run)), "replay");
  expect_part(ghostheap(1, run).out, text_of("\n    %s\n", command));
  cr_expect_eq(shell(text_of("%s >replayed", command)), 1);
  expect_part(contents_of("replayed"), "Empty is violated");
  expect_tame(contents_of("replayed"));
}

Test(hostile, any_word_is_the_same_to_the_shell) {
  static const char bytes[] = "a -'\"\\$`%!*\n\t\033\xc3\xa9\xff";
  char *script;
  char *wanted;
  size_t length;
  FILE *words = gh_open_text(&script, &length);
  FILE *lines = gh_open_text(&wanted, &length);
  fputs("printf '%s\\n' ''", words);
  fputs("\n", lines);
  for (int round = 0; round < 100; round++) {
    char word[8] = "";
    for (uint32_t i = 0, count = draw_below(6); i <= count; i++)
      word[i] = bytes[draw_below(i < count ? sizeof bytes - 1 : 4)];
    fputc(' ', words);
    put_shell_word(words, word);
    fprintf(lines, "%s\n", word);
  }
  fclose(words);
  fclose(lines);
  cr_expect_eq(shell(text_of("%s >printed", script)), 0);
  expect_text(contents_of("printed"), wanted);
  free(script);
  free(wanted);
}

Test(hostile, text_is_content_in_junit) {
  ghostheap(1, "replay . --fault crashes --junit result.xml --collector" HECKLER);
  cr_assert_eq(shell("xmllint --xpath 'concat(count(//*), //testcase/@name, //failure)' result.xml "
                     ">answer"),
               0);
  expect_tame(contents_of("answer"));
  expect_part(contents_of("answer"), "3./h");
  expect_part(contents_of("answer"), "having printed:\n    h\xc3\xa9?[2J");
  expect_part(contents_of("answer"), "'\"<a>&]]>");
}

Test(hostile, json_is_plain_ascii) {
  save("\xe2\x80\xae\xe2\x80\xac.trace", HEADER "collect\n");
  ghostheap_json(1, "replay \xe2\x80\xae\xe2\x80\xac.trace --fault crashes --collector" HECKLER);
  expect_part(contents_of("stdout"), "\\u202E");
  cr_expect_eq(shell("LC_ALL=C grep -q '[^ -~]' stdout"), 1);
}
