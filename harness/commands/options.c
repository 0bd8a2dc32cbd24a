#include "options.h"

#include "../explore/scout.h"
#include "../search/generator.h"
#include "../system/linux.h"
#include "../trace/trace.h"

#include <inttypes.h>
#include <math.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 256 };

static const char *const checking_names[] = {
    [GH_CHECK_INCREMENTAL] = "incremental", [GH_CHECK_FULL] = "full", [GH_CHECK_OFF] = "off", NULL};
static const char *const shape_names[] = {[SHAPE_TREE] = "tree", [SHAPE_RANDOM] = "random", NULL};
static const char *const format_names[] = {[FORMAT_TEXT] = "text",
                                           [FORMAT_JSON] = "json",
                                           [FORMAT_DOT] = "dot",
                                           [FORMAT_SVG] = "svg",
                                           [FORMAT_HTML] = "html",
                                           [FORMAT_C] = "c",
                                           NULL};

const option_form option_forms[OPTION_COUNT] = {
    [OPTION_COLLECTOR] = {"collector", "COLLECTOR",
                          "run on this one, not what the trace or the spec implies"},
    [OPTION_FAULT] = {"fault", "NAME", "switch on a planted fault, or 'none'"},
    [OPTION_SPEC] = {"spec", "FILE", "check against this spec, not the collector's own"},
    [OPTION_SET] = {"set", "NAME=VALUE", "fix a setting; may be repeated"},
    [OPTION_GC_STRESS] = {"gc-stress", NULL, "collect at every allocation"},
    [OPTION_CHECKING] = {"checking", "HOW", "how to check (default: incremental)", checking_names},
    [OPTION_WORKLOAD] = {"workload", "NAME", "what traces to make (default: mixed)",
                         workload_names},
    [OPTION_LIVE] = {"live", "N", "run on top of this many objects, which stay live"},
    [OPTION_SHAPE] = {"shape", "SHAPE", "what those objects form (default: tree)", shape_names},
    [OPTION_CELLS] = {"cells", "N", "at most this many objects exist at once"},
    [OPTION_ROOTS] = {"roots", "N", "there are this many registers"},
    [OPTION_DEPTH] = {"depth", "N", "a sequence has at most this many operations"},
    [OPTION_LENGTH] = {"length", "N", "objects have lengths of up to this (default: 2)"},
    [OPTION_KIND] = {"kind", "NAME", "allocate only this kind of object; may be repeated"},
    [OPTION_WITHOUT] = {"without", "OPERATION", "leave this operation out; may be repeated"},
    [OPTION_MERGE] = {"merge", "WHAT",
                      "which states count as one (default: all that the traits allow)",
                      merging_names},
    [OPTION_MEMORY] = {"memory", "MIB", "the room for states (default: 3/4 of the machine's)"},
    [OPTION_SEED] = {"seed", "N", "repeat a search (default: a random one, or 1 for doctor)"},
    [OPTION_OPS] = {"ops", "N", "stop after this many operations"},
    [OPTION_TIME] =
        {"time", "SECONDS",
         "stop after this long (default: no limit, but without --ops 3 for check and 60 for fuzz)"},
    [OPTION_JOBS] = {"jobs", "N", "search in this many processes (default: one per processor)"},
    [OPTION_KEEP_GOING] = {"keep-going", NULL, "go on after a finding, and report each one once"},
    [OPTION_KNOWN] = {"known", "DIR", "search past the findings on file here; may be repeated"},
    [OPTION_REQUIRE_SURFACES] = {"require-surfaces", NULL,
                                 "pass only if every kind of object, edge and root is exercised"},
    [OPTION_SWEEP] = {"sweep", NULL, "also refuse each request for memory in turn"},
    [OPTION_TRACE_GC] = {"trace-gc", NULL, "print each collection"},
    [OPTION_STATS] = {"stats", NULL, "print a census, the peak and the pauses"},
    [OPTION_CORPUS] = {"corpus", "DIR", "start from the traces here; may be repeated"},
    [OPTION_SYNC] = {"sync", "DIR", "keep the campaign here, and share it with any others there"},
    [OPTION_DISTIL] = {"distil", "DIR", "at the end, write a few traces that cover the queue here"},
    [OPTION_IN_PROCESS] = {"in-process", NULL,
                           "run in this process; a debugger stops before the failing operation"},
    [OPTION_FORMAT] = {"format", "FORMAT", "what to write (default: text)", format_names},
    [OPTION_STEP] = {"step", "STEP",
                     "the moment to show: N after operation N, N.K inside it (default: the last)"},
    [OPTION_OBJECTS] = {"objects", "N",
                        "show at most this many objects (default: 16, or 10000 in JSON)"},
    [OPTION_AROUND] = {"around", "OBJECT",
                       "of a large heap, show the neighbourhood of this object"},
    [OPTION_JUNIT] = {"junit", "FILE", "also write the result as JUnit XML"},
    [OPTION_OUT] = {"out", "DIR", "write counterexamples here (default: " STANDARD_OUT ")"},
    [OPTION_JSON] = {"json", NULL, "print one JSON value"},
    [OPTION_HELP] = {"help", NULL, "print this"},
};

bool accepts(uint64_t accepted, int which) {
  return which == OPTION_HELP || accepted >> which & 1;
}

static bool refuse_unknown(const char *typed, uint64_t accepted, gh_error *error) {
  char name[GH_MAX_NAME];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
  gh_guess guess = {.wrong = name};
  for (int i = 0; i < OPTION_COUNT; i++) {
    char spelt[GH_MAX_NAME];
    snprintf(spelt, sizeof spelt, "--%s", option_forms[i].name);
    if (accepts(accepted, i))
      gh_guess_offer(&guess, spelt);
  }
  return gh_fail(error, "this command has no option '%s'%s", name, gh_guess_hint(&guess));
}

static bool read_options(options *self, poptContext context, uint64_t accepted, gh_error *error) {
  int code;
  while ((code = poptGetNextOpt(context)) > 0) {
    char *value = option_forms[code - 1].value ? poptGetOptArg(context) : NULL;
    GH_PUSH(self->values[code - 1], value ? value : gh_format("%s", ""));
    if (value && !*value)
      return gh_fail(error, "--%s needs a value", option_forms[code - 1].name);
  }
  for (const char *operand; (operand = poptGetArg(context));)
    GH_PUSH(self->operands, gh_format("%s", operand));
  if (code == POPT_ERROR_BADOPT)
    return refuse_unknown(poptBadOption(context, 0), accepted, error);
  return code == -1 || gh_fail(error, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
}

bool parse_options(options *self, uint64_t accepted, int argc, char **argv, gh_error *error) {
  struct poptOption table[OPTION_COUNT + 1] = {0};
  size_t count = 0;
  for (int i = 0; i < OPTION_COUNT; i++)
    if (accepts(accepted, i))
      table[count++] =
          (struct poptOption){.longName = option_forms[i].name,
                              .shortName = i == OPTION_HELP ? 'h' : '\0',
                              .argInfo = option_forms[i].value ? POPT_ARG_STRING : POPT_ARG_NONE,
                              .val = i + 1};
  *self = (options){0};
  poptContext context = poptGetContext(NULL, argc, (const char **)(void *)argv, table, 0);
  bool parsed = read_options(self, context, accepted, error);
  poptFreeContext(context);
  return parsed;
}

void options_free(options *self) {
  path_list_free(&self->operands);
  for (int i = 0; i < OPTION_COUNT; i++)
    path_list_free(&self->values[i]);
}

void spell_options(path_list *words, const options *self, uint64_t which) {
  for (int i = 0; i < OPTION_COUNT; i++) {
    for (size_t j = 0; which >> i & 1 && j < self->values[i].count; j++) {
      GH_PUSH(*words, gh_format("--%s", option_forms[i].name));
      if (option_forms[i].value)
        GH_PUSH(*words, gh_format("%s", self->values[i].items[j]));
    }
  }
}

const char *value_of(const options *self, option which) {
  const path_list *values = &self->values[which];
  return values->count > 0 ? values->items[values->count - 1] : NULL;
}

const char *out_folder(const options *self) {
  const char *folder = value_of(self, OPTION_OUT);
  return folder ? folder : STANDARD_OUT;
}

bool integer_option(const options *self, option which, uint64_t min, uint64_t max, uint64_t *result,
                    gh_error *error) {
  const char *text = value_of(self, which);
  return !text || (parse_number(text, result) && *result >= min && *result <= max) ||
         gh_fail(error, "--%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                 option_forms[which].name, min, max, text);
}

bool jobs_option(const options *self, uint32_t *result, gh_error *error) {
  uint64_t jobs = GH_MIN(count_processors(), MOST_JOBS);
  bool read = integer_option(self, OPTION_JOBS, 1, MOST_JOBS, &jobs, error);
  *result = (uint32_t)jobs;
  return read;
}

bool choice_of(const options *self, option which, uint64_t *result, gh_error *error) {
  const char *const *choices = option_forms[which].choices;
  const char *text = value_of(self, which);
  gh_setting setting = {option_forms[which].name, .max = gh_count_strings(choices) - 1,
                        .choices = choices};
  gh_fail(error, "--");
  return !text || parse_setting(&setting, text, result, error);
}

bool seconds_option(const options *self, option which, double *result, gh_error *error) {
  const char *text = value_of(self, which);
  if (!text)
    return true;
  char *end;
  *result = strtod(text, &end);
  return (*end == '\0' && isfinite(*result) && *result >= 0) ||
         gh_fail(error, "--%s must be a number of seconds, not '%s'", option_forms[which].name,
                 text);
}
