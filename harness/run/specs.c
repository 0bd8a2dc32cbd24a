#include "specs.h"

#include "../system/process.h"
#include "plugins.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <xxhash.h>

char *translate_spec(const char *path, spec_translator *translator, gh_error *error) {
  char *library = library_path("specs");
  char *text = translator(path, library, error);
  free(library);
  return text;
}

/* NULL unless it defines a spec. */
static void *open_object(const char *path, gh_error *error) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (library && dlsym(library, GH_SPEC_SYMBOL))
    return library;
  gh_fail(error, "cannot load the compiled spec %s", dlerror());
  return NULL;
}

static const gh_spec *spec_in(void *library) {
  return library ? dlsym(library, GH_SPEC_SYMBOL) : NULL;
}

static char *shipped_object(const char *name) {
  char *part = gh_format("specs/%s.so", name);
  char *path = library_path(part);
  free(part);
  return path;
}

bool is_shipped_spec(const char *name) {
  char *path = shipped_object(name);
  bool exists = access(path, F_OK) == 0;
  free(path);
  return exists;
}

const gh_spec *load_shipped_spec(const char *name, gh_error *error) {
  char *path = shipped_object(name);
  const gh_spec *spec = spec_in(open_object(path, error));
  free(path);
  return spec;
}

/* What is in the cache gets run, so no one else may be able to put anything there. */
static bool is_private_folder(const char *path, gh_error *error) {
  struct stat status;
  if (!make_folder(path, S_IRWXU, error))
    return false;
  return (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
          !(status.st_mode & (S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0) ||
         gh_fail(error, "the spec cache %s must be a folder that only you can write to", path);
}

/* A container often has no home to write to. */
static char *find_cache(gh_error *error) {
  const char *base = getenv("XDG_CACHE_HOME");
  const char *home = getenv("HOME");
  char *path;
  if (base && *base == '/')
    path = gh_format("%s/ghostheap", base);
  else if (home && access(home, W_OK) == 0)
    path = gh_format("%s/.cache/ghostheap", home);
  else
    path = gh_format(P_tmpdir "/ghostheap-%u", geteuid());
  if (is_private_folder(path, error))
    return path;
  free(path);
  return NULL;
}

/* The shell splits CC into words, as make does. The paths reach it as arguments, never as code. */
static bool run_compiler(char *source, char *object, char *flags, gh_error *error) {
  char command[] = "exec ${CC:-cc} " GHOSTHEAP_SPEC_FLAGS " $3 -x c -o \"$1\" \"$2\" >&2";
  char *arguments[] = {"sh", "-c", command, "sh", object, source, flags, NULL};
  pid_t child;
  int status = 0;
  int problem = posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ);
  if (problem)
    return gh_fail(error, "cannot start the C compiler: %s", strerror(problem));
  waitpid(child, &status, 0);
  if (status == 0)
    return true;
  char *end = describe_exit(status);
  gh_fail(error, "the C compiler %s; a spec that is not shipped needs gcc or clang, as cc or $CC",
          end);
  free(end);
  return false;
}

static bool build_object(const char *code, const char *object, char *flags, gh_error *error) {
  char *source = draft_path(object);
  char *draft = draft_path(object);
  bool built = write_file(source, code, error) && run_compiler(source, draft, flags, error) &&
               (rename(draft, object) == 0 || gh_fail(error, "cannot write %s", object));
  unlink(source);
  unlink(draft);
  free(source);
  free(draft);
  return built;
}

static void *load_code(const char *code, char *flags, gh_error *error) {
  char *cache = find_cache(error);
  if (!cache)
    return NULL;
  XXH128_hash_t hash = XXH3_128bits(code, strlen(code));
  char *object = gh_format("%s/%016" PRIx64 "%016" PRIx64 ".so", cache, hash.high64, hash.low64);
  void *library = open_object(object, error);
  if (!library && build_object(code, object, flags, error))
    library = open_object(object, error);
  free(object);
  free(cache);
  return library;
}

const gh_spec *load_spec_file(const char *path, gh_error *error) {
  char *code = translate_spec(path, gh_spec_compile, error);
  const gh_spec *spec = code ? spec_in(load_code(code, (char[]){""}, error)) : NULL;
  free(code);
  return spec;
}

bool study_spec(gh_study *study, gh_error *error) {
  char *library = library_path("specs");
  bool studied = gh_spec_study(study, library, error);
  free(library);
  return studied;
}

/* It will run for a second or two, so the compiler's time counts for as much as its own. */
const gh_spec *load_studied_spec(const gh_study *study, gh_panel *panel, gh_error *error) {
  void *library = load_code(study->code, (char[]){"-Og"}, error);
  if (library)
    *(gh_panel **)dlsym(library, GH_PANEL_SYMBOL) = panel;
  return spec_in(library);
}
