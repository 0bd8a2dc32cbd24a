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

/* Another run may rename its draft of a file while the folder is being read. */
static bool is_unreadable(const FTSENT *entry) {
  int kind = entry->fts_info;
  bool has_gone = entry->fts_level > 0 && entry->fts_errno == ENOENT;
  return (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) && !has_gone;
}

/* A pipe is read only if it is named, since it may never end. */
static bool is_wanted(const FTSENT *entry, const char *suffix) {
  int kind = entry->fts_info;
  if (entry->fts_level == 0)
    return kind != FTS_D && kind != FTS_DP;
  return (kind == FTS_F || kind == FTS_SLNONE) && entry->fts_name[0] != '.' &&
         has_suffix(entry->fts_name, suffix);
}

bool find_files(path_list *found, const char *path, const char *suffix, gh_error *error) {
  FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
  if (!tree)
    return gh_fail(error, "cannot read '%s': %s", path, strerror(errno));
  bool readable = true;
  for (const FTSENT *entry; readable && (entry = fts_read(tree));) {
    if (is_unreadable(entry))
      readable = gh_fail(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
    else if (is_wanted(entry, suffix))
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

/* Closes the file, which may be NULL. */
static bool fill(FILE *file, const void *bytes, size_t size) {
  bool written = file && fwrite(bytes, 1, size, file) == size;
  return file && fclose(file) == 0 && written;
}

static bool fail_to_write(const char *path, gh_error *error) {
  return gh_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool write_bytes(const char *path, const void *bytes, size_t size, gh_error *error) {
  char *draft = draft_path(path);
  bool written = (fill(fopen(draft, "wxe"), bytes, size) && rename(draft, path) == 0) ||
                 fail_to_write(path, error);
  if (!written)
    unlink(draft);
  free(draft);
  return written;
}

bool write_file(const char *path, const char *text, gh_error *error) {
  return write_bytes(path, text, strlen(text), error);
}

static bool is_special(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool write_output(const char *path, const char *text, gh_error *error) {
  if (!is_special(path))
    return write_file(path, text, error);
  return fill(fopen(path, "we"), text, strlen(text)) || fail_to_write(path, error);
}

void discard_output(const char *path) {
  struct stat status;
  if (!is_special(path))
    unlink(path);
  else if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
    fill(fopen(path, "we"), "", 0);
}
