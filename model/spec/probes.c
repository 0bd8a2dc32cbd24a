/* Probes show which parts of a spec had anything to say. They change no value and no witness. */
#include "instruments.h"

/* `place` becomes `let _ = MARK :: place`. */
static void mark_first(const gh_rewriter *self, gh_expression *place, const char *mark,
                       size_t point) {
  gh_local *unused = GH_NEW(self->program, gh_local);
  *unused = (gh_local){.type = GH_TYPE_BOOL, .number = ++self->program->local_count};
  gh_expression *marking = gh_instrument(self, place->span, mark, point);
  gh_reshape(place, GH_FORM_LET, (gh_expression *[]){marking, gh_lift(self, place), NULL});
  place->local = unused;
}

/* The second operand is evaluated only if the first lets it be. */
static void probe_gate(const gh_rewriter *self, gh_expression *outer, gh_expression *inner,
                       size_t point) {
  mark_first(self, inner, "GH_MET", point);
  mark_first(self, outer, "GH_REACHED", point);
}

static gh_span head_of(const gh_expression *quantifier) {
  gh_span head = quantifier->span;
  head.length =
      (size_t)(quantifier->first->span.start - head.start) + quantifier->first->span.length;
  return head;
}

static void probe(const gh_rewriter *self, gh_expression *expression) {
  gh_expression *first = expression->first;
  gh_expression *second = first ? first->next : NULL;
  bool is_quantifier = expression->form >= GH_FORM_FORALL;
  bool is_gate = second && (is_quantifier || expression->form == GH_FORM_IMPLIES);
  size_t point = 0;
  if (is_gate)
    point = is_quantifier ? gh_add_point(self, GH_POINT_QUANTIFIER, head_of(expression), "")
                          : gh_add_point(self, GH_POINT_PREMISE, first->span, "");
  for (gh_expression *operand = first; operand; operand = operand->next)
    probe(self, operand);
  if (is_gate)
    probe_gate(self, expression, second, point);
}

/* A further clause, at that checkpoint alone, which does nothing else. */
static void probe_checkpoint(const gh_rewriter *self, const gh_declaration *clause, gh_span name) {
  gh_program *program = self->program;
  size_t point = gh_add_point(self, GH_POINT_CHECKPOINT, name, "");
  size_t count = 0;
  GH_EACH (other, program->declarations)
    count += (*other)->sort == GH_SORT_CLAUSE;
  gh_declaration *watcher = GH_NEW(program, gh_declaration);
  *watcher = (gh_declaration){GH_SORT_CLAUSE,
                              clause->name,
                              clause->span,
                              "",
                              .number = count,
                              .body = gh_instrument(self, name, "GH_MET", point),
                              .checkpoints = GH_NEW(program, gh_name)};
  watcher->checkpoints->span = name;
  if (count < GH_MAX_CLAUSES)
    GH_PUSH(program->declarations, watcher);
  else
    program->study->points.count--;
}

void gh_add_probes(gh_rewriter self, gh_declaration *declaration) {
  gh_expression *guard = declaration->guard;
  if (declaration->sort != GH_SORT_CLAUSE) {
    probe(&self, declaration->body);
    return;
  }
  size_t point = gh_add_point(&self, GH_POINT_CLAUSE, guard ? guard->span : declaration->span, "");
  for (const gh_name *name = declaration->checkpoints; name; name = name->next)
    probe_checkpoint(&self, declaration, name->span);
  if (guard)
    probe(&self, guard);
  probe(&self, declaration->body);
  probe_gate(&self, guard ? guard : declaration->body, declaration->body, point);
}
