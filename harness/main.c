#include "commands/help.h"
#include "report/text.h"
#include "system/linux.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static exit_code run_parsed(const command *chosen, const options *given) {
  gh_error error;
  size_t count = given->operands.count;
  if (value_of(given, OPTION_HELP)) {
    print_help(stdout, chosen);
    return EXIT_HELD;
  }
  if (value_of(given, OPTION_JUNIT)) /* or an error would leave an earlier pass there */
    discard_output(value_of(given, OPTION_JUNIT));
  if (count < chosen->fewest_operands)
    gh_fail(&error, "%s needs %s", chosen->name, chosen->operands);
  else if (count > chosen->most_operands)
    gh_fail(&error, "%s takes %s%s, so '%s' is one too many", chosen->name,
            chosen->most_operands == 1 ? "one " : "", chosen->operands,
            given->operands.items[chosen->most_operands]);
  else
    return chosen->run(given);
  return complain(&error);
}

static exit_code run_command(const command *chosen, int argc, char **argv) {
  options given;
  gh_error error;
  bool parsed = parse_options(&given, chosen->options, argc, argv, &error);
  exit_code result = parsed ? run_parsed(chosen, &given) : complain(&error);
  options_free(&given);
  return result;
}

static bool asks_for_help(const char *word) {
  return !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help");
}

/* `ghostheap help COMMAND` is `ghostheap COMMAND --help`. */
static exit_code dispatch(int count, char **words, bool only_help) {
  gh_error error;
  size_t used;
  const command *chosen = find_command((size_t)count, words, &used, &error);
  if (!chosen)
    return complain(&error);
  if (!only_help)
    return run_command(chosen, count - (int)used + 1, words + used - 1);
  print_help(stdout, chosen);
  return EXIT_HELD;
}

static exit_code run_program(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_BAD_INPUT;
  }
  int first = asks_for_help(argv[1]) ? 2 : 1;
  if (!strcmp(argv[1], "--version"))
    puts("ghostheap " GHOSTHEAP_VERSION);
  else if (first == argc || (argc == 3 && !strcmp(argv[1], "spec") && asks_for_help(argv[2])))
    print_usage(stdout);
  else
    return dispatch(argc - first, argv + first, first == 2);
  return EXIT_HELD;
}

/* An instrumented plugin calls this at each branch. Only the fuzz target has a use for that. */
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming) */
__attribute__((visibility("default"))) void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

int main(int argc, char **argv) {
  /* By default UBSan only prints, and a report that no one reads would be a pass. */
  setenv("UBSAN_OPTIONS", "halt_on_error=1", false);
  fix_addresses(argv);
  signal(SIGCHLD, SIG_DFL);
  exit_code result = run_program(argc, argv);
  if (fflush(stdout) || ferror(stdout))
    die_of("write the report");
  dup2(STDERR_FILENO, STDOUT_FILENO); /* for what a plugin's destructors print */
  return (int)result;
}
