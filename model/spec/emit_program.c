/* The outline of a compiled spec: the two headers, its functions, and the tables of gh_spec.
 * A spec's text reaches the C only as checked identifiers and as escaped strings. */
#include "emitter.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_QUOTE = 160 };

/* state.h and compiled.h, which the build embeds. */
extern const char gh_compiled_prelude[];

static void emit_character(FILE *out, unsigned char byte) {
  if (isprint(byte) && !strchr("\"\\?", byte))
    fputc(byte, out);
  else
    fprintf(out, "\\%03o", byte);
}

static void emit_string(FILE *out, const char *text) {
  fputc('"', out);
  for (; *text; text++)
    emit_character(out, (unsigned char)*text);
  fputc('"', out);
}

/* The text of a span on one line, without its comments. */
static void emit_quote(FILE *out, gh_span span) {
  const char *end = span.start + span.length;
  size_t length = 0;
  fputc('"', out);
  for (const char *next = span.start; next < end && length < LONGEST_QUOTE; length++) {
    const char *word = gh_skip_blanks(next);
    emit_character(out, word == next ? (unsigned char)*word++ : ' ');
    next = word;
  }
  fputs(length == LONGEST_QUOTE ? "...\"" : "\"", out);
}

static bool has_code(const gh_declaration *declaration) {
  return declaration->body && !declaration->undefined_observer && !declaration->definition;
}

static void emit_signature(gh_emitter *self, const gh_declaration *function, bool explains) {
  bool is_clause = function->sort == GH_SORT_CLAUSE;
  fprintf(self->out, "static %s %s", explains ? "__attribute__((cold, unused))" : "inline",
          is_clause ? "gh_outcome " : gh_c_type(function->type));
  gh_emit_function_name(self, function, explains);
  fputs("(gh_evaluation *run, gh_state *s0", self->out);
  for (const gh_local *local = function->parameters; local && !is_clause; local = local->next) {
    fprintf(self->out, ", %s", gh_c_type(local->type));
    gh_emit_local(self, local);
  }
  fputs(")", self->out);
}

static void emit_prototype(gh_emitter *self, const gh_declaration *function, bool explains) {
  emit_signature(self, function, explains);
  fputs(";\n", self->out);
}

static void emit_clause_prologue(gh_emitter *self, const gh_declaration *clause, bool explains) {
  size_t index = 0;
  for (const gh_local *parameter = clause->parameters; parameter; parameter = parameter->next) {
    fputs("const uint64_t ", self->out);
    gh_emit_local(self, parameter);
    fprintf(self->out, " = run->arguments[%zu]; ", index++);
    if (explains)
      gh_emit_variable_note(self, parameter);
    fputs("\n  ", self->out);
  }
  if (clause->guard) {
    fputs("if (!", self->out);
    gh_emit_expression(self, clause->guard, false);
    fputs(")\n    return GH_CLAUSE_OUT_OF_PHASE;\n  ", self->out);
  }
}

static void emit_function(gh_emitter *self, const gh_declaration *function, bool explains) {
  fprintf(self->out, "\n#line %u ", function->span.line);
  emit_string(self->out, function->span.file->source.path);
  fputc('\n', self->out);
  emit_signature(self, function, explains);
  fputs(" {\n  ", self->out);
  if (function->sort == GH_SORT_CLAUSE)
    emit_clause_prologue(self, function, explains);
  fputs("return ", self->out);
  gh_emit_expression(self, function->body, explains);
  fputs(";\n}\n", self->out);
}

static void emit_each_function(gh_emitter *self, const gh_program *program,
                               void (*emit)(gh_emitter *, const gh_declaration *, bool explains)) {
  for (int explains = 0; explains <= 1; explains++)
    GH_EACH (function, program->declarations)
      if (has_code(*function) && (!explains || (*function)->type == GH_TYPE_BOOL))
        emit(self, *function, explains);
}

/* A clause that adds to an invariant, and says nothing of itself, takes the first description. */
static const char *description_of(const gh_program *program, const gh_declaration *clause) {
  GH_EACH (other, program->declarations)
    if (!*clause->description && (*other)->sort == GH_SORT_CLAUSE && *(*other)->description &&
        strcmp((*other)->name, clause->name) == 0)
      return (*other)->description;
  return clause->description;
}

static void emit_clause_entry(gh_emitter *self, const gh_program *program,
                              const gh_declaration *clause) {
  size_t site = gh_add_site(self, clause->span);
  for (const gh_name *name = clause->checkpoints; name; name = name->next)
    gh_add_site(self, name->span);
  fprintf(self->out, "  {.site = %zu, .description = ", site);
  emit_string(self->out, description_of(program, clause));
  fprintf(self->out,
          ",\n   .kind = %d, .events = %#x, .at_every_checkpoint = %d, .first_checkpoint = %zu,"
          " .checkpoint_count = %zu,\n   .uses = %#x, .old_uses = %#x, ",
          clause->clause_kind, clause->events, clause->at_every_checkpoint, site + 1,
          self->sites.count - site - 1, clause->uses, clause->old_uses);
  if (clause->undefined_observer) {
    fprintf(self->out, ".undefined_observer = \"needs a spec that defines %s\"},\n",
            clause->undefined_observer->name);
    return;
  }
  fputs(".check = ", self->out);
  gh_emit_function_name(self, clause, false);
  fputs(", .explain = ", self->out);
  gh_emit_function_name(self, clause, true);
  fputs("},\n", self->out);
}

/* Each table ends with an entry that is not counted, so that none is empty. */
static void emit_tables(gh_emitter *self, const gh_program *program) {
  fputs("\nstatic const gh_clause clauses[] = {\n", self->out);
  GH_EACH (clause, program->declarations)
    if ((*clause)->sort == GH_SORT_CLAUSE)
      emit_clause_entry(self, program, *clause);
  fputs("  {0}};\n\nstatic const gh_import memories[] = {\n", self->out);
  GH_EACH (export, program->declarations)
    if ((*export)->sort == GH_SORT_VARIABLE || (*export)->sort == GH_SORT_MEMORY)
      fprintf(self->out, "  {%zu, %d},\n", gh_add_site(self, (*export)->span),
              (*export)->sort == GH_SORT_VARIABLE);
  fputs("  {0}};\n\nstatic const gh_site sites[] = {\n", self->out);
  GH_EACH (site, self->sites) {
    fputs("  {", self->out);
    emit_quote(self->out, *site);
    fprintf(self->out, ", file%zu, %u, %u},\n", site->file->order, site->line, site->column);
  }
  fputs("  {0}};\n\n__attribute__((visibility(\"default\"))) const gh_spec " GH_SPEC_SYMBOL " = {\n"
        "  sites, clauses, sizeof clauses / sizeof *clauses - 1,\n"
        "  memories, sizeof memories / sizeof *memories - 1};\n",
        self->out);
}

void gh_emit_program(const gh_program *program, FILE *out) {
  gh_emitter self = {.out = out, .indent = 1};
  fprintf(out, "/* Compiled from a spec by ghostheap. */\n%s\n", gh_compiled_prelude);
  GH_EACH (file, program->files) {
    fprintf(out, "static const char file%zu[] = ", (*file)->order);
    emit_string(out, (*file)->source.path);
    fputs(";\n", out);
  }
  emit_each_function(&self, program, emit_prototype);
  emit_each_function(&self, program, emit_function);
  emit_tables(&self, program);
  free(self.sites.items);
}
