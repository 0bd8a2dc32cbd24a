/* Writing a typed program as C statements. Each step gives its value a name, and a step that has
 * been taken on every path to here is not taken again. Calls are expanded in place, so that this
 * reaches across them: a layout's functions decode the same header and descriptor many times over,
 * and a C compiler does not see that. Nothing is evaluated that the spec would not evaluate. */
#ifndef GHOSTHEAP_SPEC_EMITTER_H
#define GHOSTHEAP_SPEC_EMITTER_H

#include "program.h"

/* The ways in which one expression is written. They all have the same value. The first two run only
 * for a witness, so they are written to be quick to compile. */
typedef enum gh_variant {
  GH_EXPLAINING, /* a truth that also leaves the notes that say why it has its value */
  GH_UNHURRIED,  /* anything else within that */
  GH_PLAIN,
  GH_RECHECKING, /* an obliged truth outside any unit, whose units visit only what is pending */
  GH_OBLIGED,    /* an obliged truth inside a unit, whose long loops go chunk by chunk */
  GH_WATCHING,   /* anything else inside a unit */
} gh_variant;

typedef struct gh_wanted {
  const gh_declaration *function;
  gh_variant variant;
  const gh_expression *quantifier; /* a join, in place of a function */
} gh_wanted;

/* The C for a value that takes no more work: a name or a constant. */
typedef const char *gh_term;

typedef struct gh_known {
  const char *code;
  gh_term term;
  size_t line; /* by which it was known */
} gh_known;

typedef struct gh_binding {
  const gh_local *local;
  gh_term term;
} gh_binding;

typedef struct gh_emitter {
  gh_program *program;
  FILE *out;
  GH_VECTOR(gh_span) sites;
  GH_VECTOR(gh_wanted) functions; /* each one that has been named so far */

  /* The rest is of the function that is being written. */
  size_t lines;
  size_t expansions; /* of calls, which need not write a line */
  size_t names;
  size_t indent;
  size_t loop_depth;
  gh_term state; /* s0, or what old() makes of it */
  GH_VECTOR(gh_binding) bindings;
  GH_VECTOR(gh_known) known;
  size_t hidden; /* how many of those may not be used here */
} gh_emitter;

/* Jumps only go forwards. All zero is a label that nothing jumps to yet. */
typedef struct gh_label {
  size_t first_jump; /* the line, which is also its name */
} gh_label;

typedef struct gh_scope {
  size_t bindings;
  size_t known;
  size_t hidden;
} gh_scope;

/* emitter.c */
void gh_put(gh_emitter *self, const char *format, ...) GH_PRINTF(2, 3);
/* The same on a new line. */
void gh_line(gh_emitter *self, const char *format, ...) GH_PRINTF(2, 3);
/* It lives as long as the program. */
#define GH_TEXT(self, ...) ((const char *)gh_keep((self)->program, gh_format(__VA_ARGS__)))
const char *gh_c_type(gh_type type);

void gh_open_function(gh_emitter *self);
/* After a line that opens a block. What is bound or known inside is forgotten at its end. */
gh_scope gh_enter_scope(gh_emitter *self);
void gh_leave_scope(gh_emitter *self, gh_scope scope, const char *closing);

/* The label, if there is one, with a number that no other name in this function has. */
gh_term gh_new_name(gh_emitter *self, const char *label);
gh_term gh_declare(gh_emitter *self, gh_type type, const char *label, const char *code);
/* NULL unless the value of this code is known. */
gh_term gh_recall(const gh_emitter *self, const char *code);
gh_term gh_remember(gh_emitter *self, const char *code, gh_term term);
gh_term gh_bind(gh_emitter *self, const gh_local *local, gh_term term);
/* Returns how many bindings there were before. */
size_t gh_bind_parameters(gh_emitter *self, const gh_declaration *function, const gh_term *terms);
gh_term gh_term_of(const gh_emitter *self, const gh_local *local);

void gh_jump(gh_emitter *self, gh_label *label);
void gh_jump_if(gh_emitter *self, gh_term truth, bool value, gh_label *label);
void gh_place_label(gh_emitter *self, gh_label label);

/* The number by which generated code names a piece of the spec. */
size_t gh_add_site(gh_emitter *self, gh_span span);
void gh_want_function(gh_emitter *self, gh_declaration *function, gh_variant variant);
const char *gh_function_name(gh_emitter *self, const gh_declaration *function, gh_variant variant);
/* What a function's definition starts with. */
const char *gh_qualifiers(gh_variant variant);
const char *gh_variant_prefix(gh_variant variant);

/* `values` is C for the rest of a gh_note. */
void gh_emit_note(gh_emitter *self, gh_note_kind kind, gh_span span, gh_type type,
                  const char *values);
/* Notes a variable's value, unless that says nothing to a reader. */
void gh_emit_variable_note(gh_emitter *self, const gh_local *local, gh_term value);

/* names.c */
void gh_name_values(gh_program *program);

/* emit_expression.c */
gh_term gh_emit_value(gh_emitter *self, const gh_expression *expression, gh_variant variant);
/* Goes on if a truth has the value that is wanted, and otherwise jumps. */
void gh_emit_test(gh_emitter *self, const gh_expression *truth, gh_variant variant, bool wanted,
                  gh_label *otherwise);
/* The variant for a part that is needed only for its value. */
gh_variant gh_for_value(gh_variant variant);
/* The variant for one of an expression's truths. */
gh_variant gh_for_operand(gh_variant variant, const gh_expression *whole,
                          const gh_expression *part);

/* emit_builtin.c */
/* Code whose sites are still `$!`, so that it is the same wherever the same thing is computed. */
typedef const char *gh_unsited;

/* Evaluates a built-in's operands, and returns its code. A domain's binds `variable`. */
gh_unsited gh_builtin_code(gh_emitter *self, const gh_expression *expression, gh_term variable,
                           gh_variant variant);
/* Puts in the arguments by which a helper of runtime.h names an expression. */
const char *gh_sited(gh_emitter *self, gh_unsited code, const gh_expression *expression,
                     gh_variant variant);

/* emit_quantifier.c */
gh_term gh_emit_quantifier(gh_emitter *self, const gh_expression *quantifier, gh_variant variant);
/* Opens a block, in which the variable has each value of the domain in turn. */
gh_scope gh_open_loop(gh_emitter *self, const gh_expression *quantifier, gh_variant variant);
void gh_close_loop(gh_emitter *self, gh_scope scope);
/* The quantifier over `candidates` alone. */
gh_term gh_emit_candidate_loop(gh_emitter *self, const gh_expression *quantifier,
                               gh_variant variant);

/* emit_observers.c. The last continues the initializer of the gh_spec. */
void gh_want_observers(gh_emitter *self);
void gh_define_observers(gh_emitter *self);
void gh_list_observers(gh_emitter *self);

/* emit_group.c */
void gh_emit_group(gh_emitter *self, uint32_t group);

/* emit_join.c. The first two go around the plain loop, which counts its turns in RESULT_spent. */
gh_scope gh_open_join(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant);
void gh_close_join(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                   gh_scope scope);
void gh_declare_join(gh_emitter *self, gh_wanted wanted);
void gh_define_join(gh_emitter *self, gh_wanted wanted);

#endif
