/* Reports for people. */
#ifndef HARNESS_TEXT_H
#define HARNESS_TEXT_H

#include "../search/account.h"
#include "quoting.h"

/* Prints the error, and returns EXIT_BAD_INPUT. */
exit_code complain(const gh_error *error);

void print_finding(FILE *out, const finding *found);
/* What was run, and the verdict. */
void print_summary(FILE *out, const account *books);
/* Which operations were performed, and which of the spec's clauses were and were not evaluated. */
void print_coverage(FILE *out, const account *books, const subject *checked);

/* A line on standard error that overwrites itself, if that is a terminal and the run is long. */
void show_status(const account *books, const char *format, ...) GH_PRINTF(2, 3);
/* The status of a search. */
void show_progress(const account *books);
void hide_progress(void);

/* Why a clause was never evaluated, or NULL if it was. */
const char *why_unchecked(const account *books, const subject *checked, size_t clause);
/* The command that runs the finding's trace again. The caller frees it. */
char *replay_command(const finding *found);

extern const char *const counter_names[GH_COUNTER_COUNT];

#endif
