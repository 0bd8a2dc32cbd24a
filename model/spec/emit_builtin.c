/* Fills in the code of a built-in, which builtins.c explains. */
#include "emitter.h"

const char *gh_sited(gh_emitter *self, gh_unsited code, const gh_expression *expression,
                     gh_variant variant) {
  for (const char *mark; (mark = strstr(code, "$!"));)
    code = GH_TEXT(self, "%.*srun, %zu%s%s", (int)(mark - code), code,
                   gh_add_site(self, expression->span), variant > GH_PLAIN ? " | GH_WATCHED" : "",
                   mark + 2);
  return code;
}

/* A list's step is evaluated at each turn, so it is a block that stands where it is used. */
static gh_term defer(gh_emitter *self, const gh_expression *step, gh_variant variant) {
  FILE *out = self->out;
  char *text;
  size_t length;
  self->out = gh_open_text(&text, &length);
  gh_put(self, "({");
  gh_scope scope = gh_enter_scope(self);
  gh_line(self, "%s;", gh_emit_value(self, step, variant));
  gh_leave_scope(self, scope, "})");
  fclose(self->out);
  self->out = out;
  return gh_keep(self->program, text);
}

gh_unsited gh_builtin_code(gh_emitter *self, const gh_expression *expression, gh_term variable,
                           gh_variant variant) {
  gh_term operands[GH_MAX_OPERANDS];
  size_t count = 0;
  for (const gh_expression *operand = expression->first; operand; operand = operand->next) {
    bool is_step = count == 1 && expression->builtin->shape == GH_DOMAIN_LIST;
    operands[count++] = (is_step ? defer : gh_emit_value)(
        self, operand, gh_for_operand(variant, expression, operand));
  }
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  for (const char *code = expression->builtin->code; *code; code++) {
    if (*code != '$')
      fputc(*code, out);
    else if (*++code == 's')
      fputs(self->state, out);
    else if (*code == '!')
      fputs("$!", out);
    else if (*code == 'n')
      fputc(' ', out);
    else if (*code == 'v' || *code == '#')
      fprintf(out, "%s%s", *code == '#' ? "_" : "", variable);
    else
      fputs(operands[*code - '0'], out);
  }
  fclose(out);
  return gh_keep(self->program, text);
}
