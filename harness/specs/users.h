/* Which collectors a spec file matters to, and how each comes to read it. */
#ifndef HARNESS_USERS_H
#define HARNESS_USERS_H

#include "../run/plugins.h"

#include <ghostheap/spec.h>

typedef struct user {
  const plugin *plugin;
  const char *file;
  char *root;       /* what --spec would name; NULL if it takes a shipped spec to import the file */
  const char *name; /* of that shipped spec */
  path_list paths;  /* that its spec reads, if it imports the file */
} user;

typedef GH_VECTOR(user) user_list;

/* `chosen`, or else the shipped collectors whose spec is the file or imports it, or else those
 * whose spec the file imports. A folder stands for the files in it. There may be none. The caller
 * frees the list either way. */
bool find_users(user_list *users, const char *file, const plugin *chosen, gh_error *error);
void user_list_free(user_list *users);

/* It is an error if a folder has a spec that none of these reads. */
bool cover_folder(const user_list *users, const char *folder, gh_error *error);

/* Whether the file is the whole of its spec, and not one that its spec imports. */
bool is_whole_spec(const user *self);
gh_study study_for(const user *self, gh_instruments instruments);
/* The file in which a plugin that is not shipped has its spec, or NULL. The caller frees it. */
char *spec_beside(const plugin *loaded);
bool is_same_file(const char *a, const char *b);

#endif
