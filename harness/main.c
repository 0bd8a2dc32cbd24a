#include "commands/commands.h"
#include "report/text.h"
#include "system/linux.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BIT(name) (UINT64_C(1) << OPTION_##name)
#define RUNNING                                                                                    \
  (BIT(FAULT) | BIT(SPEC) | BIT(SET) | BIT(GC_STRESS) | BIT(CHECKING) | BIT(JSON) | BIT(JUNIT))
#define SEARCHING                                                                                  \
  (BIT(SEED) | BIT(OPS) | BIT(TIME) | BIT(JOBS) | BIT(KEEP_GOING) | BIT(KNOWN) |                   \
   BIT(REQUIRE_SURFACES) | BIT(OUT))
#define EXPLORING                                                                                  \
  (BIT(CELLS) | BIT(ROOTS) | BIT(DEPTH) | BIT(LENGTH) | BIT(KIND) | BIT(WITHOUT) | BIT(MERGE) |    \
   BIT(MEMORY) | BIT(TIME) | BIT(JOBS) | BIT(OUT))
#define INQUIRING                                                                                  \
  (BIT(COLLECTOR) | BIT(CORPUS) | BIT(SEED) | BIT(OPS) | BIT(TIME) | BIT(JOBS) | BIT(OUT) |        \
   BIT(JSON))
#define REPLAYING                                                                                  \
  (BIT(COLLECTOR) | BIT(SWEEP) | BIT(TRACE_GC) | BIT(STATS) | BIT(IN_PROCESS) | BIT(OUT))
#define REPORTING                                                                                  \
  (BIT(COLLECTOR) | BIT(FAULT) | BIT(SPEC) | BIT(SET) | BIT(GC_STRESS) | BIT(FORMAT) | BIT(STEP) | \
   BIT(OBJECTS) | BIT(AROUND))

typedef struct command {
  const char *name; /* one word or two */
  const char *operands;
  size_t fewest_operands;
  size_t most_operands;
  uint64_t options;
  exit_code (*run)(const options *given);
  const char *summary;
} command;

static const command commands[] = {
    {"list", "[COLLECTOR...]", 0, SIZE_MAX, BIT(JSON), command_list,
     "Show the collectors, with their settings and planted faults."},
    {"check", "COLLECTOR", 1, 1, RUNNING | SEARCHING | BIT(WORKLOAD) | BIT(LIVE) | BIT(SHAPE),
     command_check, "Search until the first counterexample, and shrink it."},
    {"fuzz", "COLLECTOR", 1, 1, RUNNING | SEARCHING | BIT(CORPUS) | BIT(SYNC) | BIT(DISTIL),
     command_fuzz, "The same search under AFL++."},
    {"replay", "TRACE|DIR...", 1, SIZE_MAX, RUNNING | REPLAYING, command_replay,
     "Run traces against what they expect."},
    {"shrink", "TRACE", 1, 1, RUNNING | BIT(COLLECTOR) | BIT(OUT), command_shrink,
     "Make a failing trace as short as it can be."},
    {"report", "TRACE", 1, 1, REPORTING, command_report,
     "Explain a trace as text, a picture, a page or a C program."},
    {"explore", "COLLECTOR", 1, 1, (RUNNING & ~BIT(CHECKING)) | EXPLORING, command_explore,
     "Try every sequence of operations within --cells and --roots."},
    {"spec lint", "FILE", 1, 1, 0, command_spec_lint, "Say which clauses are not local, and why."},
    {"spec compile", "FILE", 1, 1, 0, command_spec_compile, "Print the C that a spec becomes."},
    {"spec check", "FILE", 1, 1, INQUIRING, command_spec_check,
     "Say where a spec is too strong, too weak or vacuous."},
    {"spec diff", "OLD NEW", 2, 2, INQUIRING, command_spec_diff,
     "Find traces on which two specs disagree."},
    {"spec mutate", "FILE", 1, 1, INQUIRING, command_spec_mutate,
     "Say which small changes to a spec nothing notices."},
    {"new", "NAME", 1, 1, 0, command_new, "Write an adapter that works as it stands."},
    {"doctor", "COLLECTOR", 1, 1,
     BIT(SET) | BIT(SPEC) | BIT(SEED) | BIT(OPS) | BIT(KNOWN) | BIT(OUT) | BIT(JSON),
     command_doctor, "Test the adapter itself."},
};

static void print_usage(FILE *out) {
  fputs("ghostheap checks a garbage collector against its specification.\n\n", out);
  for (size_t i = 0; i < GH_COUNT_OF(commands); i++) {
    int width = fprintf(out, "  ghostheap %s %s", commands[i].name, commands[i].operands);
    fprintf(out, "%*s%s\n", 34 - width, "", commands[i].summary);
  }
  fputs("\nCOLLECTOR is a name from `ghostheap list` or the path of a plugin.\n"
        "`ghostheap COMMAND --help` gives a command's options.\n"
        "Exit status: 0 held, 1 violated, 2 bad usage or input, 3 inconclusive.\n",
        out);
}

static exit_code run_parsed(const command *chosen, const options *given) {
  gh_error error;
  size_t count = given->operands.count;
  if (value_of(given, OPTION_HELP)) {
    printf("Usage: ghostheap %s %s [OPTION...]\n%s\n\n", chosen->name, chosen->operands,
           chosen->summary);
    print_options(stdout, chosen->options);
    return EXIT_HELD;
  }
  if (value_of(given, OPTION_JUNIT))
    unlink(value_of(given, OPTION_JUNIT)); /* or an error would leave an earlier pass there */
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

static exit_code dispatch(int argc, char **argv) {
  char typed[2 * GH_MAX_NAME];
  int words = argc > 2 && strcmp(argv[1], "spec") == 0 ? 2 : 1;
  snprintf(typed, sizeof typed, "%s%s", words == 2 ? "spec " : "", argv[words]);
  gh_guess guess = {.wrong = typed};
  for (size_t i = 0; i < GH_COUNT_OF(commands); i++) {
    if (strcmp(typed, commands[i].name) == 0)
      return run_command(&commands[i], argc - words, argv + words);
    gh_guess_offer(&guess, commands[i].name);
  }
  gh_error error;
  gh_fail(&error, "there is no command '%s'%s", typed, gh_guess_hint(&guess));
  return complain(&error);
}

static exit_code run_program(int argc, char **argv) {
  if (argc < 2) {
    print_usage(stderr);
    return EXIT_BAD_INPUT;
  }
  if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
    print_usage(stdout);
  else if (!strcmp(argv[1], "--version"))
    puts("ghostheap " GHOSTHEAP_VERSION);
  else
    return dispatch(argc, argv);
  return EXIT_HELD;
}

/* By default UBSan only prints, and a report that no one reads would be a pass. */
/* An instrumented plugin calls this at each branch. Only the fuzz target has a use for that. */
/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming) */
__attribute__((visibility("default"))) void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

int main(int argc, char **argv) {
  setenv("UBSAN_OPTIONS", "halt_on_error=1", false);
  fix_addresses(argv);
  signal(SIGCHLD, SIG_DFL);
  exit_code result = run_program(argc, argv);
  if (fflush(stdout) || ferror(stdout))
    die_of("write the report");
  dup2(STDERR_FILENO, STDOUT_FILENO); /* for what a plugin's destructors print */
  return (int)result;
}
