/* Turns the command line and trace files into things to run. */
#ifndef HARNESS_SETUP_H
#define HARNESS_SETUP_H

#include "../run/runner.h"
#include "options.h"

/* Applies --fault and --set to the trace, and makes its subject with --spec and --checking. */
bool set_up_run(const options *given, const plugin *loaded, trace *run, subject *checked,
                gh_error *error);

/* A trace file, ready to run. */
typedef struct script {
  char *path;
  trace trace;
  subject subject;
  char expected[GH_MAX_NAME + 1]; /* the invariant that it must violate, or empty */
} script;

typedef GH_VECTOR(script) script_list;

/* Reads the traces at these paths, each a file or a folder, and applies the options to them. If
 * `only` is given, they run on it, and those that name another collector are left out. The caller
 * frees the list either way. */
bool load_scripts(script_list *scripts, const path_list *paths, const options *given,
                  const plugin *only, gh_error *error);
void script_list_free(script_list *scripts);

/* Adds to an error how far the script had got. */
void locate_error(gh_error *error, const script *ran, const job *run);

#endif
