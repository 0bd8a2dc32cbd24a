/* Writing a typed program as GNU C, in which a block can be an expression. */
#ifndef GHOSTHEAP_SPEC_EMITTER_H
#define GHOSTHEAP_SPEC_EMITTER_H

#include "program.h"

typedef struct gh_emitter {
  FILE *out;
  GH_VECTOR(gh_span) sites;
  size_t indent;
  size_t old_depth; /* the state is s0, and under each old() the next one */
  size_t temporaries;
} gh_emitter;

/* The number by which generated code names a piece of the spec. */
size_t gh_add_site(gh_emitter *self, gh_span span);
const char *gh_c_type(gh_type type);
void gh_emit_local(gh_emitter *self, const gh_local *local);
void gh_emit_function_name(gh_emitter *self, const gh_declaration *function, bool explains);
/* A statement that notes a variable's value, unless that says nothing to a reader. */
void gh_emit_variable_note(gh_emitter *self, const gh_local *local);

/* With `explains`, a truth also leaves the notes that say why it has its value. */
void gh_emit_expression(gh_emitter *self, const gh_expression *expression, bool explains);

#endif
