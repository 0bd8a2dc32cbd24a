#include "plugins.h"

#include "../system/linux.h"
#include "../system/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PLUGIN_SUFFIX ".so"
enum { PROBE_SECONDS = 10, PROBE_OUTPUT = 2000 };

static GH_VECTOR(plugin *) loaded;

/* The program is in bin/ or libexec/ of an installation, or of a build folder. */
char *installed_path(const char *part) {
  char *program = own_path();
  char *path = gh_format("%s/%s", dirname(dirname(program)), part);
  free(program);
  return path;
}

char *library_path(const char *part) {
  char *library = installed_path(GHOSTHEAP_LIBRARY);
  char *path = gh_format("%s/%s", library, part);
  free(library);
  return path;
}

path_list shipped_collectors(void) {
  path_list names = {0};
  gh_error ignored;
  char *folder = library_path("collectors");
  find_files(&names, folder, PLUGIN_SUFFIX, &ignored);
  free(folder);
  GH_EACH (name, names) {
    const char *file = strrchr(*name, '/') + 1;
    char *stem = gh_format("%.*s", (int)(strlen(file) - strlen(PLUGIN_SUFFIX)), file);
    free(*name);
    *name = stem;
  }
  return names;
}

/* Standard output is for the report, so what a constructor prints goes to standard error. */
static void *open_library(const char *path) {
  fflush(stdout);
  int report = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  fflush(stdout);
  dup2(report, STDOUT_FILENO);
  close(report);
  return library;
}

/* The loader's message starts with the file that it stopped at, perhaps one that `path` needs. */
static void explain_refusal(const char *path, gh_error *error) {
  const char *message = dlerror();
  if (strncmp(message, path, strlen(path)) == 0)
    gh_fail(error, "cannot load the plugin %s", message);
  else
    gh_fail(error, "the plugin %s needs a library that is missing or unusable: %s", path, message);
}

static plugin adopt_file(const char *path, gh_error *error) {
  void *library = open_library(path);
  const gh_collector *table = library ? dlsym(library, GH_PLUGIN_SYMBOL) : NULL;
  if (table)
    return (plugin){gh_collector_adopt(table, path, error), library,
                    dlsym(library, GH_STORES_SYMBOL)};
  if (library)
    gh_fail(error, "%s is not a plugin: it defines no GH_PLUGIN table", path);
  else
    explain_refusal(path, error);
  return (plugin){0};
}

/* Loading runs the plugin's constructors and follows its pointers, so a child goes first. */
static bool survives_loading(const char *path, gh_error *error) {
  enum { SURVIVED = 97 };
  int output = open_scratch_file(PROBE_OUTPUT);
  pid_t child = fork_child(output);
  if (child == 0) {
    alarm(PROBE_SECONDS);
    adopt_file(path, error);
    _exit(SURVIVED);
  }
  int status = 0;
  waitpid(child, &status, 0);
  bool survived = WIFEXITED(status) && WEXITSTATUS(status) == SURVIVED;
  if (!survived) {
    char *end = describe_exit(status);
    char *said = read_scratch_file(output, PROBE_OUTPUT);
    bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    gh_fail(error, "%s %s while it was being loaded%s%s", path, hung ? "hung" : end,
            *said ? ":\n" : "", said);
    free(end);
    free(said);
  }
  close(output);
  return survived;
}

static const plugin *load_file(const char *path, bool shipped, gh_error *error) {
  GH_EACH (earlier, loaded)
    if (strcmp((*earlier)->path, path) == 0)
      return *earlier;
  plugin found = shipped || survives_loading(path, error) ? adopt_file(path, error) : (plugin){0};
  if (!found.collector)
    return NULL;
  plugin *result = gh_allocate(1, sizeof *result);
  *result = (plugin){found.collector, found.library, found.stores, gh_format("%s", path), shipped};
  GH_PUSH(loaded, result);
  return result;
}

static char *find_shipped(const char *name, gh_error *cause) {
  path_list names = shipped_collectors();
  gh_guess guess = {.wrong = name};
  char *folder = library_path("collectors");
  char *path = NULL;
  GH_EACH (candidate, names) {
    gh_guess_offer(&guess, *candidate);
    if (!path && strcasecmp(*candidate, name) == 0)
      path = gh_format("%s/%s" PLUGIN_SUFFIX, folder, *candidate);
  }
  if (!path)
    gh_fail_more(cause, "there is no collector '%s'%s", name, gh_guess_hint(&guess));
  if (names.count == 0)
    gh_fail_more(cause, ", since %s is missing or empty", folder);
  free(folder);
  path_list_free(&names);
  return path;
}

const plugin *load_shipped_plugin(const char *name, gh_error *cause) {
  char *path = find_shipped(name, cause);
  const plugin *result = path ? load_file(path, true, cause) : NULL;
  free(path);
  return result;
}

/* dlopen would look for a bare file name on the library path. */
static const plugin *load_users_plugin(const char *path, gh_error *error) {
  if (access(path, R_OK)) {
    gh_fail(error, "cannot read the plugin %s: %s", path, strerror(errno));
    return NULL;
  }
  char *located = gh_format("%s%s", strchr(path, '/') ? "" : "./", path);
  const plugin *result = load_file(located, false, error);
  free(located);
  return result;
}

const plugin *load_plugin(const char *name_or_path, gh_error *error) {
  if (strchr(name_or_path, '/') || has_suffix(name_or_path, PLUGIN_SUFFIX))
    return load_users_plugin(name_or_path, error);
  gh_fail(error, "%s", "");
  return load_shipped_plugin(name_or_path, error);
}

const plugin *load_other_build(const plugin *plain, const char *kind, gh_error *error) {
  char *part = gh_format("%s/%s" PLUGIN_SUFFIX, kind, plain->collector->name);
  char *path = library_path(part);
  const plugin *build =
      plain->shipped && access(path, F_OK) == 0 ? load_file(path, true, error) : plain;
  free(path);
  free(part);
  return build;
}
