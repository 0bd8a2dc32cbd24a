/* Rewriting a typed program so that it marks a gh_panel as it runs. An instrument is a built-in
 * that is made for the occasion, so the emitters need not know of it. */
#ifndef GHOSTHEAP_SPEC_INSTRUMENTS_H
#define GHOSTHEAP_SPEC_INSTRUMENTS_H

#include "program.h"

typedef struct gh_rewriter {
  gh_program *program;
  size_t clause; /* for the points of the declaration at hand */
  bool under_old;
} gh_rewriter;

/* instruments.c */
extern const char gh_instruments_prelude[];
size_t gh_add_point(const gh_rewriter *self, gh_point_kind kind, gh_span span, const char *change);
/* A copy of an expression that has no sibling. */
gh_expression *gh_lift(const gh_rewriter *self, const gh_expression *expression);
/* Makes `place` an expression of this form, with operands that end with NULL. */
void gh_reshape(gh_expression *place, gh_form form, gh_expression *const *operands);
/* Makes `place` a built-in with this code and the operands that it has. */
void gh_recode(const gh_rewriter *self, gh_expression *place, const char *format, ...)
    GH_PRINTF(3, 4);
/* A truth that calls one of the prelude's functions for a point. */
gh_expression *gh_instrument(const gh_rewriter *self, gh_span span, const char *function,
                             size_t point);

/* probes.c, mutants.c */
void gh_add_probes(gh_rewriter self, gh_declaration *declaration);
void gh_add_mutants(gh_rewriter self, gh_declaration *declaration);

#endif
