/* Finds and reads a spec's files, each of them once. */
#include "program.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#define EXTENSION ".gcspec"

static char *identity_of(gh_program *program, const char *path) {
  char *identity = realpath(path, NULL);
  return gh_keep(program, identity ? identity : gh_format("%s", path));
}

void gh_read_spec_file(gh_program *program, const char *path) {
  gh_file *file = GH_NEW(program, gh_file);
  if (!gh_source_read(&file->source, path, GH_MAX_SPEC_BYTES, program->error))
    longjmp(program->failure, 1);
  gh_keep(program, file->source.path);
  gh_keep(program, file->source.text);
  file->identity = identity_of(program, path);
  GH_PUSH(program->files, file);
  gh_parse_file(program, file);
}

static void offer_specs_in(gh_guess *guess, const char *folder) {
  DIR *listing = opendir(folder);
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    char *extension = strrchr(entry->d_name, '.');
    if (extension && strcmp(extension, EXTENSION) == 0) {
      *extension = '\0';
      gh_guess_offer(guess, entry->d_name);
    }
  }
  if (listing)
    closedir(listing);
}

/* The shipped specs import each other by name too. They take the user's copy of a file where the
 * spec that was asked for has one beside it, so that no file is read in two versions. */
static const char *find_import(gh_program *program, gh_span place, const char *name) {
  const char *folders[] = {
      dirname(gh_keep(program, gh_format("%s", place.file->source.path))),
      dirname(gh_keep(program, gh_format("%s", program->files.items[0]->source.path))),
      program->library,
  };
  for (size_t i = strcmp(folders[0], program->library) == 0; i < GH_COUNT_OF(folders); i++) {
    const char *path = gh_keep(program, gh_format("%s/%s" EXTENSION, folders[i], name));
    if (access(path, F_OK) == 0)
      return path;
  }
  gh_guess guess = {.wrong = name};
  for (size_t i = 0; i < GH_COUNT_OF(folders); i++)
    offer_specs_in(&guess, folders[i]);
  gh_reject(program, place, "there is no %s" EXTENSION " beside this file or among the shipped%s",
            name, gh_guess_hint(&guess));
}

void gh_import_file(gh_program *program, gh_span place, const char *name) {
  const char *path = find_import(program, place, name);
  const char *identity = identity_of(program, path);
  GH_EACH (file, program->files) {
    if (strcmp((*file)->identity, identity) != 0)
      continue;
    if ((*file)->order == 0)
      gh_reject(program, place, "%s imports itself, directly or through others", path);
    return;
  }
  if (program->files.count == GH_MAX_SPEC_FILES)
    gh_reject(program, place, "a spec can have at most %d files", GH_MAX_SPEC_FILES);
  gh_read_spec_file(program, path);
}
