/* The spec compiler. */
#ifndef GHOSTHEAP_SPEC_H
#define GHOSTHEAP_SPEC_H

#include <ghostheap/compiled.h>
#include <ghostheap/support.h>

#define GH_MAX_SPEC_BYTES ((size_t)1 << 20)
#define GH_MAX_SPEC_FILES 64
#define GH_MAX_SPEC_NESTING 60
#define GH_MAX_SPEC_CALL_DEPTH 100
#define GH_MAX_SPEC_PARAMETERS 16
#define GH_MAX_SPEC_DESCRIPTION 1000
#define GH_MAX_SPEC_TERMS 10000         /* in one declaration */
#define GH_MAX_SPEC_EXPANSION (1 << 24) /* terms in all the clauses, with each call written out */

extern const char *const gh_event_names[GH_EVENT_COUNT];

/* Translates the spec at `path` into one self-contained file of GNU C, which defines
 * GH_SPEC_SYMBOL. An import is looked for beside the file that names it and then in `library`.
 * The caller frees the text. NULL is an error. */
char *gh_spec_compile(const char *path, const char *library, gh_error *error);
/* The same, but the text is a line for each thing that keeps a clause from being local. */
char *gh_spec_lint(const char *path, const char *library, gh_error *error);

/* To study some files of a spec, it is compiled with instruments at points in those files. */
typedef enum gh_instruments {
  GH_NO_CODE, /* it is only read */
  GH_NO_INSTRUMENTS,
  GH_PROBES,
  GH_MUTANTS
} gh_instruments;

typedef enum gh_point_kind {
  GH_POINT_CLAUSE,     /* met if it is evaluated within its guard */
  GH_POINT_CHECKPOINT, /* one that a clause names; met if it is passed */
  GH_POINT_QUANTIFIER, /* met if its domain has a value */
  GH_POINT_PREMISE,    /* met if it is true */
  GH_POINT_MUTANT,     /* met if it would change a value */
} gh_point_kind;

/* A file has the same points whichever spec it is a part of. */
typedef struct gh_point {
  gh_point_kind kind;
  uint32_t line;
  uint32_t column;
  char file[80]; /* without its folder */
  size_t number; /* within that file */
  char text[80];
  char change[48]; /* of a mutant */
  size_t clause;   /* that it is in, or the first to use its function, or else SIZE_MAX */
} gh_point;

/* A mutant stays `reached` only if the expression that it changes is undefined. */
typedef struct gh_marks {
  uint8_t reached;
  uint8_t met;
  uint32_t latest; /* of a mutant: the evaluation in which it last left a mark */
} gh_marks;

/* The instruments write here. Whoever loads the spec points GH_PANEL_SYMBOL at one. */
typedef struct gh_panel {
  uint32_t mutant;      /* the point that is switched on, plus one */
  uint32_t evaluations; /* of the clauses that have mutants */
  bool is_asleep;       /* those clauses are passed over */
  gh_marks marks[];
} gh_panel;

#define GH_PANEL_SYMBOL "gh_spec_panel"

typedef struct gh_study {
  /* The spec is `root` or, if that is NULL, what `import NAME` would read from beside the file.
   * A folder in place of the file stands for every file in it. */
  const char *file;
  const char *root;
  const char *name;
  const char *stand_in; /* NULL, or what is read where the spec imports the file */
  gh_instruments instruments;
  /* Optional: whether a mutant is to be listed, but left out of the code. */
  bool (*is_spared)(void *context, const gh_point *mutant);
  void *context;

  char *code;
  bool has_file;           /* these two are filled in as far as the spec could be read */
  GH_VECTOR(char *) paths; /* of its files, the root first */
  GH_VECTOR(gh_point) points;
  GH_VECTOR(uint64_t) fingerprints; /* of each clause, with all that it calls */
} gh_study;

/* Fills in the second half. The caller frees the study either way. */
bool gh_spec_study(gh_study *study, const char *library, gh_error *error);
void gh_study_free(gh_study *study);
bool gh_is_folder(const char *path);

#endif
