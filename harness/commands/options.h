/* The command line. An option means the same to every command that takes it. */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "../system/files.h"

typedef enum option {
  OPTION_COLLECTOR,
  OPTION_FAULT,
  OPTION_SPEC,
  OPTION_SET,
  OPTION_GC_STRESS,
  OPTION_CHECKING,
  OPTION_WORKLOAD,
  OPTION_LIVE,
  OPTION_SHAPE,
  OPTION_CELLS,
  OPTION_ROOTS,
  OPTION_DEPTH,
  OPTION_LENGTH,
  OPTION_KIND,
  OPTION_WITHOUT,
  OPTION_MERGE,
  OPTION_MEMORY,
  OPTION_SEED,
  OPTION_OPS,
  OPTION_TIME,
  OPTION_JOBS,
  OPTION_KEEP_GOING,
  OPTION_KNOWN,
  OPTION_REQUIRE_SURFACES,
  OPTION_SWEEP,
  OPTION_TRACE_GC,
  OPTION_STATS,
  OPTION_CORPUS,
  OPTION_SYNC,
  OPTION_DISTIL,
  OPTION_IN_PROCESS,
  OPTION_FORMAT,
  OPTION_STEP,
  OPTION_OBJECTS,
  OPTION_AROUND,
  OPTION_JUNIT,
  OPTION_OUT,
  OPTION_JSON,
  OPTION_HELP,
  OPTION_COUNT,
} option;

_Static_assert(OPTION_COUNT <= 64, "a set of options has a bit for each");

#define STANDARD_OUT "ghostheap-out"

enum { SHAPE_TREE, SHAPE_RANDOM };
enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_DOT, FORMAT_SVG, FORMAT_HTML, FORMAT_C };

typedef struct option_form {
  const char *name;
  const char *value; /* NULL for a switch */
  const char *help;
  const char *const *choices; /* ending with NULL, if it has any */
} option_form;

extern const option_form option_forms[OPTION_COUNT];

/* `accepted` has a bit for each option. */
bool accepts(uint64_t accepted, int which);

typedef struct options {
  path_list operands;
  path_list values[OPTION_COUNT]; /* each time it was given; a switch has "" */
} options;

/* `argv[0]` is skipped. The caller frees the result either way. */
bool parse_options(options *self, uint64_t accepted, int argc, char **argv, gh_error *error);
void options_free(options *self);

/* Adds the words that would give these options again. */
void spell_options(path_list *words, const options *self, uint64_t which);

/* The last value that it was given, or NULL. */
const char *value_of(const options *self, option which);
/* Where counterexamples go. */
const char *out_folder(const options *self);
/* The default is one for each processor. */
bool jobs_option(const options *self, uint32_t *result, gh_error *error);
/* These leave the result alone if the option was not given. */
bool integer_option(const options *self, option which, uint64_t min, uint64_t max, uint64_t *result,
                    gh_error *error);
/* The result is a place in the option's `choices`. */
bool choice_of(const options *self, option which, uint64_t *result, gh_error *error);
bool seconds_option(const options *self, option which, double *result, gh_error *error);

#endif
