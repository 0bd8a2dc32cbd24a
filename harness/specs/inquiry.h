/* What `spec check`, `spec diff` and `spec mutate` share: a budget, a report, and a bench on which
 * one collector at a time meets one or two editions of its spec. */
#ifndef HARNESS_INQUIRY_H
#define HARNESS_INQUIRY_H

#include "damage.h"
#include "pursuit.h"
#include "users.h"

typedef struct inquiry {
  const plugin *chosen;    /* NULL for all that use the file */
  const path_list *corpus; /* besides the shipped one */
  uint64_t ops;            /* for each collector, and shared out among its searches */
  double seconds;          /* the same */
  double overtime;         /* the seconds that a search may go on for, to clear a suspicion */
  uint32_t jobs;
  const char *out;
  bool is_quiet; /* the report is JSON */
  account books;
  json_t *findings;
  json_t *extras; /* further keys of the report */
} inquiry;

/* These return false if the input cannot be used. */
bool check_spec(inquiry *self, const char *file, gh_error *error);
bool diff_specs(inquiry *self, const char *old_file, const char *new_file, gh_error *error);
bool mutate_spec(inquiry *self, const char *file, gh_error *error);

/* As find_users, but it is an error if there are none. */
bool require_users(const inquiry *self, user_list *users, const char *file, gh_error *error);
/* For the series that can have one part in `parts` of the budget. */
series rationed(const inquiry *self, series traces, uint64_t parts);

typedef struct bench {
  const plugin *plugin;
  victim *victim;
  stock stock;
  referee mutator;         /* sees only harm */
  const gh_spec *baseline; /* what the collector has without --spec, if that has been loaded */
} bench;

/* The caller closes it either way. */
bool bench_open(bench *self, inquiry *asked, const plugin *loaded, gh_error *error);
void bench_close(bench *self);
referee referee_for(const bench *self, const gh_spec *spec, account *books);

/* A study that has been compiled. */
typedef struct edition {
  gh_study study;
  gh_panel *panel;
  referee referee;
} edition;

/* Set `study` first. NULL is an error. The caller closes it either way. */
const gh_spec *edition_open(edition *self, bench *on, account *books, gh_error *error);
void edition_close(edition *self);

/* One thing that an inquiry found. */
typedef struct flaw {
  const char *kind;
  const bench *bench; /* NULL if it is about every collector */
  const char *invariant;
  const char *file;
  uint32_t line;
  finding *evidence; /* optional; the report takes it */
} flaw;

flaw flaw_from(const char *kind, const bench *on, finding *evidence);
/* Prints it unless the report is JSON. Returns its entry there. */
json_t *report_flaw(inquiry *self, flaw found, const char *format, ...) GH_PRINTF(3, 4);
/* A line that only the text report has. */
void remark(const inquiry *self, const char *format, ...) GH_PRINTF(2, 3);

#endif
