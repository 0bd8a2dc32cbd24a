#include "instruments.h"

const char gh_instruments_prelude[] =
    "#include <stdint.h>\n"
    "__attribute__((visibility(\"default\")))\n"
    "struct { uint32_t mutant, evaluations; _Bool is_asleep;\n"
    "  struct { uint8_t reached, met; uint32_t latest; } marks[]; } *" GH_PANEL_SYMBOL ";\n"
    "#define GH_IS_AWAKE(unused) (++" GH_PANEL_SYMBOL "->evaluations, !" GH_PANEL_SYMBOL
    "->is_asleep)\n"
    "#define GH_MARKS(point) " GH_PANEL_SYMBOL "->marks[point]\n"
    "#define GH_IS_ON(point) (" GH_PANEL_SYMBOL "->mutant == (point) + 1)\n"
    "#define GH_REACHED(point) (GH_MARKS(point).reached = 1)\n"
    "#define GH_MET(point) (GH_MARKS(point).met = 1)\n"
    "static __attribute__((noinline)) _Bool gh_skips(uint32_t point) {\n"
    "  GH_REACHED(point);\n"
    "  return GH_IS_ON(point);\n"
    "}\n"
    "static __attribute__((noinline))\n"
    "uint64_t gh_vary(uint32_t point, uint64_t value, uint64_t changed) {\n"
    "  GH_MARKS(point).reached = 0;\n"
    "  if (value == changed) return value;\n"
    "  GH_MET(point);\n"
    "  GH_MARKS(point).latest = " GH_PANEL_SYMBOL "->evaluations;\n"
    "  return GH_IS_ON(point) ? changed : value;\n"
    "}\n";

/* On one line, without its comments, and cut short if need be. */
static void quote(char *to, size_t size, gh_span span) {
  static const char cut[] = "...";
  const char *next = span.start;
  size_t length = 0;
  while (next < span.start + span.length && length + sizeof cut < size) {
    const char *word = gh_skip_blanks(next);
    to[length++] = (char)(word == next ? *word++ : ' ');
    next = word;
  }
  snprintf(to + length, size - length, "%s", next < span.start + span.length ? cut : "");
}

size_t gh_add_point(const gh_rewriter *self, gh_point_kind kind, gh_span span, const char *change) {
  gh_study *study = self->program->study;
  gh_point point = {kind, span.line, span.column, .clause = self->clause};
  const char *folder_end = strrchr(span.file->source.path, '/');
  snprintf(point.file, sizeof point.file, "%s",
           folder_end ? folder_end + 1 : span.file->source.path);
  GH_EACH (earlier, study->points)
    point.number += strcmp(earlier->file, point.file) == 0;
  quote(point.text, sizeof point.text, span);
  snprintf(point.change, sizeof point.change, "%s", change);
  GH_PUSH(study->points, point);
  return study->points.count - 1;
}

gh_expression *gh_lift(const gh_rewriter *self, const gh_expression *expression) {
  gh_expression *copy = GH_NEW(self->program, gh_expression);
  *copy = *expression;
  copy->next = NULL;
  return copy;
}

void gh_reshape(gh_expression *place, gh_form form, gh_expression *const *operands) {
  *place = (gh_expression){.form = form,
                           .span = place->span,
                           .first = *operands,
                           .next = place->next,
                           .type = place->type};
  for (; *operands; operands++)
    operands[0]->next = operands[1];
}

void gh_recode(const gh_rewriter *self, gh_expression *place, const char *format, ...) {
  char *code;
  size_t length;
  FILE *out = gh_open_text(&code, &length);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out, format, arguments);
  va_end(arguments);
  fclose(out);
  gh_builtin *builtin = GH_NEW(self->program, gh_builtin);
  *builtin = (gh_builtin){"", "", place->type, .code = gh_keep(self->program, code)};
  place->form = GH_FORM_BUILTIN;
  place->builtin = builtin;
}

gh_expression *gh_instrument(const gh_rewriter *self, gh_span span, const char *function,
                             size_t point) {
  gh_expression number = {GH_FORM_NUMBER, span, .number = point, .type = GH_TYPE_INT};
  gh_expression *call = gh_lift(
      self, &(gh_expression){.span = span, .first = gh_lift(self, &number), .type = GH_TYPE_BOOL});
  gh_recode(self, call, "%s($0)", function);
  return call;
}
