#include "files.h"

#include "linux.h"

#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_suffix(const char *text, const char *suffix) {
  size_t length = strlen(text);
  return length >= strlen(suffix) && strcasecmp(text + length - strlen(suffix), suffix) == 0;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool find_files(path_list *found, const char *path, const char *suffix, gh_error *error) {
  FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
  if (!tree)
    return gh_fail(error, "cannot read '%s': %s", path, strerror(errno));
  bool readable = true;
  for (const FTSENT *entry; readable && (entry = fts_read(tree));) {
    int kind = entry->fts_info;
    bool is_folder = kind == FTS_D || kind == FTS_DP || kind == FTS_DC;
    if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
      readable = gh_fail(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    else if (!is_folder && (entry->fts_level == 0 || has_suffix(entry->fts_name, suffix)))
      GH_PUSH(*found, gh_format("%s", entry->fts_path));
  }
  fts_close(tree);
  return readable;
}

void path_list_free(path_list *paths) {
  GH_EACH (path, *paths)
    free(*path);
  free(paths->items);
  *paths = (path_list){0};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

void remove_tree(const char *path) {
  nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

bool make_folder(const char *path, unsigned mode, gh_error *error) {
  char *partial = gh_format("%s/", path);
  bool made = true;
  for (char *slash = strchr(partial + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(partial, mode) && errno != EEXIST)
      made = gh_fail(error, "cannot make the folder %s: %s", partial, strerror(errno));
    *slash = '/';
  }
  free(partial);
  return made;
}

char *draft_path(const char *path) {
  return gh_format("%s.%08x.part", path, random_seed());
}

bool write_bytes(const char *path, const void *bytes, size_t size, gh_error *error) {
  char *draft = draft_path(path);
  FILE *file = fopen(draft, "wxe");
  bool written = file && fwrite(bytes, 1, size, file) == size;
  written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
  if (!written) {
    gh_fail(error, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
  }
  free(draft);
  return written;
}

bool write_file(const char *path, const char *text, gh_error *error) {
  return write_bytes(path, text, strlen(text), error);
}
