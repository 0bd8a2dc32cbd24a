/* Running other programs so that none outlives this one. */
#ifndef HARNESS_SPAWN_H
#define HARNESS_SPAWN_H

#include "files.h"

#include <sys/types.h>

/* This process gets that signal when its parent ends. */
void follow_parent(int signal_number);
/* Starts a program from PATH, which is asked to end when this one does. `settings` are NAME=VALUE
 * to set and NAME to unset. Both lists end with NULL. It exits with 127 if there is no such
 * program. */
pid_t spawn_program(char *const *arguments, char *const *settings, int output);

/* A zeroed file in memory that other programs can open by `*path`, which the caller frees. */
int make_memory_file(size_t bytes, char **path);
/* Shared with whoever else maps it. */
void *map_file(const char *path, size_t bytes);
/* A System V segment, named by its number or NULL, goes with its last user even if that is killed.
 * Linux lets it be attached until then. */
void release_when_detached(const char *segment);

#endif
