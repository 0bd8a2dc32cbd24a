/* Writing a typed program as GNU C, in which a block can be an expression. */
#ifndef GHOSTHEAP_SPEC_EMITTER_H
#define GHOSTHEAP_SPEC_EMITTER_H

#include "program.h"

/* The ways in which one expression is written. They all have the same value. */
typedef enum gh_variant {
  GH_PLAIN,
  GH_EXPLAINING, /* a truth that also leaves the notes that say why it has its value */
  GH_RECHECKING, /* an obliged truth outside any unit, whose units visit only what is pending */
  GH_OBLIGED,    /* an obliged truth inside a unit, whose long loops go chunk by chunk */
  GH_WATCHING,   /* anything else inside a unit */
} gh_variant;

typedef struct gh_wanted {
  const gh_declaration *function;
  gh_variant variant;
  const gh_expression *quantifier; /* a join, in place of a function */
} gh_wanted;

typedef struct gh_emitter {
  FILE *out;
  GH_VECTOR(gh_span) sites;
  GH_VECTOR(gh_wanted) functions; /* each one that has been named so far */
  size_t indent;
  size_t old_depth; /* the state is s0, and under each old() the next one */
  size_t temporaries;
} gh_emitter;

/* emitter.c */
void gh_put(gh_emitter *self, const char *format, ...) GH_PRINTF(2, 3);
void gh_new_line(gh_emitter *self);
void gh_open_block(gh_emitter *self);
void gh_close_block(gh_emitter *self);
/* The number by which generated code names a piece of the spec. */
size_t gh_add_site(gh_emitter *self, gh_span span);
const char *gh_c_type(gh_type type);
void gh_emit_local(gh_emitter *self, const gh_local *local);
void gh_want_function(gh_emitter *self, gh_declaration *function, gh_variant variant);
void gh_emit_function_name(gh_emitter *self, const gh_declaration *function, gh_variant variant);
/* The caller writes the note's values and closes it with "});". */
void gh_open_note(gh_emitter *self, gh_note_kind kind, gh_span span, gh_type type);
/* A statement that notes a variable's value, unless that says nothing to a reader. */
void gh_emit_variable_note(gh_emitter *self, const gh_local *local);
/* Declares the number of notes so far, and returns the number in its name. */
size_t gh_emit_note_mark(gh_emitter *self);

/* emit_expression.c */
void gh_emit_expression(gh_emitter *self, const gh_expression *expression, gh_variant variant);
/* The variant for a part that is needed only for its value. */
gh_variant gh_for_value(gh_variant variant);
/* The variant for one of an expression's truths. */
gh_variant gh_for_operand(gh_variant variant, const gh_expression *whole,
                          const gh_expression *part);
/* Declares a temporary that holds the expression's value, and returns its number. */
size_t gh_emit_temporary(gh_emitter *self, const gh_expression *expression, gh_variant variant);
/* A built-in's code. `variable` is the one that a domain binds. */
void gh_emit_code(gh_emitter *self, const gh_expression *expression, const gh_local *variable,
                  gh_variant variant);

/* emit_quantifier.c */
void gh_emit_quantifier(gh_emitter *self, const gh_expression *quantifier, gh_variant variant);
/* Leaves a block open, in which the variable has each value of the domain in turn. */
void gh_open_loop(gh_emitter *self, const gh_expression *quantifier, gh_variant variant);
/* The quantifier over `candidates` alone. Returns the number of the temporary with its value. */
size_t gh_emit_candidate_loop(gh_emitter *self, const gh_expression *quantifier,
                              gh_variant variant);

/* emit_join.c. The first two go around the plain loop, which counts its turns in `spent`. */
void gh_open_join(gh_emitter *self, const gh_expression *quantifier, size_t result,
                  gh_variant variant);
void gh_close_join(gh_emitter *self, const gh_expression *quantifier, size_t result);
void gh_declare_join(gh_emitter *self, gh_wanted wanted);
void gh_define_join(gh_emitter *self, gh_wanted wanted);

#endif
