#include "users.h"

#include "../run/specs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

char *spec_beside(const plugin *loaded) {
  int folder = (int)(strrchr(loaded->path, '/') - loaded->path);
  char *path = gh_format("%.*s/%s.gcspec", folder, loaded->path, loaded->collector->name);
  if (!loaded->shipped && access(path, F_OK) == 0)
    return path;
  free(path);
  return NULL;
}

bool is_whole_spec(const user *self) {
  return self->root && is_same_file(self->root, self->file);
}

gh_study study_for(const user *self, gh_instruments instruments) {
  return (gh_study){self->file, self->root, self->name, .instruments = instruments};
}

static bool reads(const char *root, const char *file) {
  gh_study study = {file, root};
  gh_error ignored;
  study_spec(&study, &ignored);
  bool has_file = study.has_file;
  gh_study_free(&study);
  return has_file;
}

/* An error in the spec is left for when it is compiled. */
static void add_if_importing(user_list *users, const char *file, const plugin *loaded) {
  const char *name = loaded->collector->name;
  user found = {loaded, file, spec_beside(loaded), is_shipped_spec(name) ? name : "core"};
  gh_study study = study_for(&found, GH_NO_CODE);
  gh_error ignored;
  study_spec(&study, &ignored);
  if (study.has_file && !found.root && reads(study.paths.items[0], file))
    found.root = gh_format("%s", study.paths.items[0]);
  for (size_t i = 0; i < study.paths.count && study.has_file; i++)
    GH_PUSH(found.paths, gh_format("%s", study.paths.items[i]));
  if (study.has_file)
    GH_PUSH(*users, found);
  else
    free(found.root);
  gh_study_free(&study);
}

static void add_whole(user_list *users, const char *file, const plugin *loaded) {
  GH_PUSH(*users, (user){loaded, file, gh_format("%s", file)});
}

static void add_if_imported(user_list *users, const gh_study *alone, const plugin *loaded) {
  char *ending = gh_format("/%s.gcspec", loaded->collector->name);
  GH_EACH (path, alone->paths)
    if (has_suffix(*path, ending))
      add_whole(users, alone->file, loaded);
  free(ending);
}

/* A runtime whose library has gone is passed over. */
static bool find_shipped_users(user_list *users, const char *file, gh_error *error) {
  path_list names = shipped_collectors();
  GH_VECTOR(const plugin *) plugins = {0};
  GH_EACH (name, names) {
    const plugin *loaded = load_plugin(*name, error);
    if (loaded)
      GH_PUSH(plugins, loaded);
  }
  GH_EACH (loaded, plugins)
    add_if_importing(users, file, *loaded);
  gh_study alone = {file, file};
  bool is_unused = users->count == 0 && !gh_is_folder(file);
  bool is_sound = !is_unused || study_spec(&alone, error);
  for (size_t i = 0; i < plugins.count && is_unused; i++)
    add_if_imported(users, &alone, plugins.items[i]);
  gh_study_free(&alone);
  free((void *)plugins.items);
  path_list_free(&names);
  return is_sound;
}

bool find_users(user_list *users, const char *file, const plugin *chosen, gh_error *error) {
  if (!chosen)
    return find_shipped_users(users, file, error);
  add_if_importing(users, file, chosen);
  if (users->count == 0 && !gh_is_folder(file))
    add_whole(users, file, chosen);
  return true;
}

static bool is_read_by(const user_list *users, const char *file) {
  GH_EACH (reader, *users)
    GH_EACH (path, reader->paths)
      if (is_same_file(*path, file))
        return true;
  return false;
}

bool cover_folder(const user_list *users, const char *folder, gh_error *error) {
  path_list files = {0};
  bool is_covered = find_files(&files, folder, ".gcspec", error);
  GH_EACH (file, files)
    if (is_covered && !is_read_by(users, *file))
      is_covered = gh_fail(error, "no shipped collector imports %s; check it by itself", *file);
  path_list_free(&files);
  return is_covered;
}

void user_list_free(user_list *users) {
  GH_EACH (item, *users) {
    free(item->root);
    path_list_free(&item->paths);
  }
  free(users->items);
  *users = (user_list){0};
}
