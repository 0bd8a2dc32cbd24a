/* What typer.c, which types one declaration, offers to typer_program.c. */
#ifndef GHOSTHEAP_SPEC_TYPER_H
#define GHOSTHEAP_SPEC_TYPER_H

#include "program.h"

/* NULL if no file declares it. */
gh_declaration *gh_find_symbol(const gh_program *program, const char *name);
/* With all that it calls. `call_depth` is how many declarations are being typed already. */
void gh_type_declaration(gh_program *program, gh_declaration *declaration, size_t call_depth);
/* Rejects the spec if the total passes GH_MAX_SPEC_EXPANSION. */
void gh_add_expansion(gh_program *program, size_t *total, size_t terms, gh_span place);

#endif
