#ifndef HARNESS_FILES_H
#define HARNESS_FILES_H

#include <ghostheap/support.h>

typedef GH_VECTOR(char *) path_list;

bool has_suffix(const char *text, const char *suffix);

/* Adds `path` if it is a file, or else the files under it that end in `suffix`, in order. Hidden
 * ones are left out, as editors and archivers put their own notes in those. */
bool find_files(path_list *found, const char *path, const char *suffix, gh_error *error);
void path_list_free(path_list *paths);

/* As far as it can. */
void remove_tree(const char *path);
/* With any parents that it lacks. */
bool make_folder(const char *path, unsigned mode, gh_error *error);
/* A name beside `path` that no other process uses, to be renamed to it. The caller frees it. */
char *draft_path(const char *path);
/* Whoever reads the file sees all of it or none. */
bool write_bytes(const char *path, const void *bytes, size_t size, gh_error *error);
bool write_file(const char *path, const char *text, gh_error *error);

/* For a file that the user named. A link, a pipe or a device is written through, and never replaced
 * or removed. */
bool write_output(const char *path, const char *text, gh_error *error);
void discard_output(const char *path);

#endif
