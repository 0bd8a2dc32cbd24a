#include "table.h"

#include <string.h>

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

const command commands[] = {
    {"list", "[COLLECTOR...]", 0, SIZE_MAX, BIT(JSON), command_list,
     "Show the collectors, with their settings and planted faults.",
     "It also shows their kinds of object, edges, root sets and operations. A runtime whose "
     "library is not installed is named, with what it lacks.",
     "commands"},
    {"check", "COLLECTOR", 1, 1, RUNNING | SEARCHING | BIT(WORKLOAD) | BIT(LIVE) | BIT(SHAPE),
     command_check, "Search until the first counterexample, and shrink it.",
     "It makes traces, runs them on the collector beside a ghost model, and evaluates the spec "
     "after every operation. A finding is confirmed in a fresh process and saved as a trace. A "
     "pass says what was exercised: it is evidence, not proof.",
     "search"},
    {"fuzz", "COLLECTOR", 1, 1, RUNNING | SEARCHING | BIT(CORPUS) | BIT(SYNC) | BIT(DISTIL),
     command_fuzz, "The same search under AFL++.",
     "Each job is an instance of afl-fuzz. What one saves as a crash or a hang is shrunk and "
     "reported as by check. The same command resumes a campaign.",
     "campaigns"},
    {"replay", "TRACE|DIR...", 1, SIZE_MAX, RUNNING | REPLAYING, command_replay,
     "Run traces against what they expect.",
     "A folder stands for the .trace files under it. A trace is expected to hold unless it has an "
     "expect line. A trace cannot name a path, so a plugin of your own needs --collector.",
     "traces"},
    {"shrink", "TRACE", 1, 1, RUNNING | BIT(COLLECTOR) | BIT(OUT), command_shrink,
     "Make a failing trace as short as it can be.",
     "The same invariant fails in the shorter trace, which is saved under --out.", "search"},
    {"report", "TRACE", 1, 1, REPORTING, command_report,
     "Explain a trace as text, a picture, a page or a C program.",
     "It runs the trace and writes the report to standard output. It exits as replay does.",
     "reports"},
    {"explore", "COLLECTOR", 1, 1, (RUNNING & ~BIT(CHECKING)) | EXPLORING, command_explore,
     "Try every sequence of operations within --cells and --roots.",
     "It goes breadth first, on the collector's real code, and says whether it reached the end.",
     "explore"},
    {"spec lint", "FILE", 1, 1, 0, command_spec_lint, "Say which clauses are not local, and why.",
     "A clause that is not local is evaluated in full whenever anything that it reads has changed.",
     "incremental"},
    {"spec compile", "FILE", 1, 1, 0, command_spec_compile, "Print the C that a spec becomes.",
     "Other commands compile a spec by themselves, with $CC or cc, and cache the result.", "specs"},
    {"spec check", "FILE|DIR", 1, 1, INQUIRING, command_spec_check,
     "Say where a spec is too strong, too weak or vacuous.",
     "It runs the collectors that use the spec, as they are, with planted faults and with damaged "
     "heaps.",
     "spec-checking"},
    {"spec diff", "OLD NEW", 2, 2, INQUIRING, command_spec_diff,
     "Find traces on which two specs disagree.", "It says which of the two is the stricter.",
     "spec-checking"},
    {"spec mutate", "FILE|DIR", 1, 1, INQUIRING, command_spec_mutate,
     "Say which small changes to a spec nothing notices.",
     "A change that nothing notices points to a clause that is redundant or is never tested.",
     "spec-checking"},
    {"new", "NAME", 1, 1, 0, command_new, "Write an adapter that works as it stands.",
     "It makes the folder NAME, with an adapter around a toy collector, a spec and a build file.",
     "guide"},
    {"doctor", "COLLECTOR", 1, 1,
     BIT(FAULT) | BIT(SET) | BIT(SPEC) | BIT(SEED) | BIT(OPS) | BIT(KNOWN) | BIT(OUT) | BIT(JSON),
     command_doctor, "Test the adapter itself.",
     "It tells a faulty adapter from a faulty collector, and says what to change.", "doctor"},
    {"complete", "-- WORD...", 1, SIZE_MAX, 0, command_complete},
    {"write-man-pages", "DIR", 1, 1, 0, command_write_man_pages},
    {0},
};

const command *find_command(size_t count, char *const *words, size_t *used, gh_error *error) {
  char typed[2 * GH_MAX_NAME];
  *used = count > 1 && strcmp(words[0], "spec") == 0 ? 2 : 1;
  snprintf(typed, sizeof typed, "%s%s", *used == 2 ? "spec " : "", words[*used - 1]);
  gh_guess guess = {.wrong = typed};
  for (const command *known = commands; known->name; known++) {
    if (strcmp(typed, known->name) == 0)
      return known;
    if (known->summary)
      gh_guess_offer(&guess, known->name);
  }
  gh_fail(error, "there is no command '%s'%s", typed, gh_guess_hint(&guess));
  return NULL;
}
