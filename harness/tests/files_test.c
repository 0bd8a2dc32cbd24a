/* Files as editors leave them, and folders that several runs use at once. */
#include "../system/child.h"
#include "../system/files.h"
#include "program.h"
#include "toy.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

SCRATCH_SUITE(files);

#define TRACE "ghostheap-trace 1\ncollector mini-cheney\nr0 = new 2\ncollect\n"

Test(files, that_editors_leave_beside_a_trace_are_not_traces) {
  save("A.TRACE", TRACE);
  cr_assert_eq(shell("ln -s someone@somewhere .#a.trace && mkfifo pipe.trace && "
                     "printf '\\0\\5' | tee ._a.trace .a.trace.swp a.trace~ >'#a.trace#'"),
               0);
  cr_expect_eq(integer_at(ghostheap_json(0, "replay ."), "traces"), 1);
  cr_assert_eq(shell("ln -s gone lost.trace"), 0);
  expect_refusal("replay .", "cannot read ./lost.trace");
}

Test(files, in_utf_16_are_refused_with_the_remedy) {
  cr_assert_eq(shell(text_of("iconv -t UTF-16 %s >a.trace", save("plain", TRACE))), 0);
  expect_refusal("replay a.trace", "a.trace holds zero bytes, so it is binary or UTF-16; save it");
}

Test(files, a_report_is_written_through_a_link) {
  cr_assert_eq(shell("echo stale >real.xml && ln -s real.xml link.xml"), 0);
  ghostheap(2, "check ./missing.so --junit link.xml");
  expect_text(contents_of("real.xml"), "");
  ghostheap(0, CHECK_TOY "--ops 500 --junit link.xml");
  expect_part(contents_of("real.xml"), "<testsuite");
}

/* Starts the runs together, each with its number in $i. All must exit with this status. */
static void run_together(int count, int status, const char *arguments) {
  shell(text_of("for i in $(seq %d); do (" PROGRAM
                " %s >log-$i 2>&1; echo exit $? >>log-$i) & done; "
                "wait",
                count, arguments));
  for (int i = 1; i <= count; i++) {
    const char *log = contents_of(text_of("log-%d", i));
    expect_part(log, text_of("\nexit %d\n", status));
    cr_expect_null(strstr(log, "error"), "%s", log);
  }
  cr_expect_eq(shell("find . -name '*.part' | grep ."), 1);
}

/* No compiler goes on until all four have started, so each run has missed the cache. */
Test(files, runs_share_an_empty_cache_and_an_output_folder) {
  save("a.gcspec", "invariant Few: size(toAbs) < 2\n");
  save("cc", "touch started-$$\n"
             "for _ in $(seq 1000); do\n"
             "  test $(ls started-* | wc -l) = 4 && exec cc \"$@\"\n"
             "  sleep 0.01\n"
             "done\nexit 1\n");
  setenv("CC", "sh ./cc", true);
  run_together(4, 1, CHECK_TOY "--ops 9000 --spec a.gcspec --out new/out --junit result.xml");
  cr_expect_eq(shell("test $(ls cache/ghostheap | wc -l) = 1 && xmllint --noout result.xml"), 0);
  const char *replay = "replay new/out --spec a.gcspec --collector " TOY;
  cr_expect_eq(integer_at(ghostheap_json(1, replay), "traces"), 1);
}

Test(files, a_folder_can_be_read_while_another_process_writes_to_it) {
  gh_error error;
  cr_assert_eq(shell("touch a.trace $(seq 50)"), 0);
  child writer = start_child(-1);
  if (!writer.id) {
    for (int i = 0; i < 1000; i++)
      write_file("a.trace", TRACE, &error);
    _exit(EXIT_SUCCESS);
  }
  while (poll(&(struct pollfd){writer.channel, POLLIN, 0}, 1, 0) == 0) {
    path_list found = {0};
    cr_assert(find_files(&found, ".", ".trace", &error), "%s", error.message);
    path_list_free(&found);
  }
  end_child(&writer);
}

Test(files, campaigns_share_an_output_folder) {
  if (access(BUILD_DIR "/libexec/ghostheap-fuzz-target", X_OK) != 0)
    cr_skip_test("built without AFL++");
  run_together(2, 0, "fuzz " TOY " --jobs 1 --seed $i --ops 20000");
}
