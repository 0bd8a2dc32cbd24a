#include "commands.h"

#include "../report/quoting.h"
#include "../report/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The template is a working project of this name. */
#define PLACEHOLDER "my-collector"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"
enum { LONGEST_FILE = 1 << 20 };

static bool is_shipped(const char *folder, const char *name, const char *suffix) {
  char *part = gh_format("%s/%s%s", folder, name, suffix);
  char *path = library_path(part);
  bool exists = access(path, F_OK) == 0;
  free(path);
  free(part);
  return exists;
}

/* A trace would take it for the shipped collector, and an import for the shipped spec. */
static bool check_name(const char *name, gh_error *error) {
  if (strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789-_")] ||
      strlen(name) > GH_MAX_NAME)
    return gh_fail(error,
                   "'%s' cannot name a collector: a name starts with a letter, and has at most %d "
                   "lower-case letters, digits, '-' and '_'",
                   name, GH_MAX_NAME);
  if (is_shipped("collectors", name, ".so") || is_shipped("specs", name, ".gcspec"))
    return gh_fail(error, "'%s' is the name of a shipped collector or spec; try 'my-%s'", name,
                   name);
  return true;
}

/* The caller frees it. */
static char *fill_in(const char *text, const char *name) {
  char *filled;
  size_t length;
  FILE *out = gh_open_text(&filled, &length);
  for (const char *gap; (gap = strstr(text, PLACEHOLDER)); text = gap + strlen(PLACEHOLDER))
    fprintf(out, "%.*s%s", (int)(gap - text), text, name);
  fputs(text, out);
  fclose(out);
  return filled;
}

static bool copy_file(const char *from, const char *name, gh_error *error) {
  gh_source source = {0};
  if (!gh_source_read(&source, from, LONGEST_FILE, error))
    return false;
  char *file = fill_in(strrchr(from, '/'), name);
  char *to = gh_format("%s%s", name, file);
  char *text = fill_in(source.text, name);
  bool written = write_file(to, text, error);
  free(text);
  free(to);
  free(file);
  gh_source_free(&source);
  return written;
}

/* The folder is new, so if this fails nothing in it is anyone else's. */
static bool write_project(const char *name, gh_error *error) {
  if (mkdir(name, ACCESSPERMS))
    return errno == EEXIST ? gh_fail(error, "%s exists already, and is left as it is", name)
                           : gh_fail(error, "cannot make the folder %s: %s", name, strerror(errno));
  char *template = library_path("template");
  char *traces = gh_format("%s/traces", name);
  path_list files = {0};
  bool written = find_files(&files, template, "", error) && make_folder(traces, ACCESSPERMS, error);
  GH_EACH (file, files)
    written = written && copy_file(*file, name, error);
  if (!written)
    remove_tree(name);
  path_list_free(&files);
  free(traces);
  free(template);
  return written;
}

static void print_next_steps(const char *name) {
  char *prefix = installed_path("");
  char *hint = gh_format("-DCMAKE_PREFIX_PATH=%s", prefix);
  printf("Wrote %s/: adapter.c, a toy collector to replace with yours, and a spec. Next:\n\n"
         "  cd %s\n  cmake -B build ",
         name, name);
  put_shell_word(stdout, hint);
  printf("\n  cmake --build build\n  ghostheap doctor build/%s.so\n  ghostheap check build/%s.so\n",
         name, name);
  free(hint);
  free(prefix);
}

exit_code command_new(const options *given) {
  const char *name = given->operands.items[0];
  gh_error error;
  if (!check_name(name, &error) || !write_project(name, &error))
    return complain(&error);
  print_next_steps(name);
  return EXIT_HELD;
}
