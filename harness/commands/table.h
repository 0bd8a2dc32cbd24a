/* The table of commands. The help, the man pages and the shells' completion all work from it, and
 * from the table of options. */
#ifndef HARNESS_TABLE_H
#define HARNESS_TABLE_H

#include "commands.h"

typedef struct command {
  const char *name; /* one word or two */
  const char *operands;
  size_t fewest_operands;
  size_t most_operands;
  uint64_t options;
  exit_code (*run)(const options *given);
  const char *summary; /* NULL if it is for the build or the shells to call */
  const char *details;
  const char *page; /* in docs/ */
} command;

/* Those with a summary come first, and the last has no name. */
extern const command commands[];

/* The command that these words start with, and how many of them name it. If there is none, the
 * error says so. */
const command *find_command(size_t count, char *const *words, size_t *used, gh_error *error);

#endif
