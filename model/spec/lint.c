/* Says what keeps a clause from being checked at a cost that does not grow with the heap. It looks
 * at the text alone: a range that is long, or a read far from its key, shows only in
 * the running. */
#include "program.h"

typedef enum position { OBLIGED, OUTSIDE_UNITS, INSIDE_UNIT } position;

typedef struct linter {
  gh_program *program;
  FILE *out;
  const gh_declaration *clause;
  size_t remarks;
} linter;

static void remark(linter *self, gh_span place, const char *subject, const char *cause) {
  fprintf(self->out, "%s:%u:%u: note: %s (%s:%u) is not local: %s %s\n", place.file->source.path,
          place.line, place.column, self->clause->name, self->clause->span.file->source.path,
          self->clause->span.line, subject, cause);
  self->remarks++;
}

static void lint(linter *self, const gh_expression *expression, position where);

static gh_ownership ownership_of(const gh_expression *value) {
  if (value->form == GH_FORM_LOCAL)
    return value->local->ownership;
  bool looks_up = value->form == GH_FORM_BUILTIN && strcmp(value->builtin->parameters, "ra") == 0;
  return looks_up && ownership_of(value->first->next) == GH_OWN_KEY ? GH_OWN_NODE : GH_FOREIGN;
}

/* A function is looked at again only if it is given less of the key's own than before. */
static void lint_call(linter *self, const gh_expression *call, position where) {
  gh_declaration *callee = call->declaration;
  bool seen = callee->linted >> where & 1;
  bool differs = false;
  const gh_expression *argument = call->first;
  for (gh_local *parameter = callee->parameters; parameter && where == INSIDE_UNIT;
       parameter = parameter->next, argument = argument->next) {
    gh_ownership ownership = ownership_of(argument);
    bool loses = seen && parameter->ownership != GH_FOREIGN && parameter->ownership != ownership;
    if (!seen || loses)
      parameter->ownership = loses ? GH_FOREIGN : ownership;
    differs |= loses;
  }
  callee->linted |= UINT32_C(1) << where;
  if (!seen || differs)
    lint(self, callee->body, where);
}

/* A unit's own domain costs nothing, but the step of a list is evaluated for each key. */
static void lint_unit(linter *self, const gh_expression *unit) {
  const gh_expression *domain = unit->first;
  unit->local->ownership = GH_OWN_KEY;
  for (const gh_expression *operand = domain->first; operand; operand = operand->next) {
    bool is_step = domain->builtin->shape == GH_DOMAIN_LIST && !operand->next;
    lint(self, operand, is_step ? INSIDE_UNIT : OUTSIDE_UNITS);
  }
  lint(self, domain->next, INSIDE_UNIT);
}

/* The built-ins of the graph take a root's slot, or a node and one of its fields. */
static void lint_graph_read(linter *self, const gh_expression *use) {
  bool of_root = strcmp(use->builtin->parameters, "i") == 0;
  bool of_field = strcmp(use->builtin->parameters, "ni") == 0;
  if (of_root && ownership_of(use->first) != GH_OWN_KEY)
    remark(self, use->span, "this root is not the key's own, so",
           "every key is visited again when any root changes");
  if (of_field && ownership_of(use->first) != GH_OWN_NODE)
    remark(self, use->span, "this node is not the key's own, so",
           "every key is visited again after any write");
}

static void lint_builtin(linter *self, const gh_expression *use, position where) {
  const gh_builtin *builtin = use->builtin;
  if (where == INSIDE_UNIT && builtin->uses & GH_USES_GRAPH)
    lint_graph_read(self, use);
  bool is_constant_time = strcmp(builtin->name, "size") == 0 || strcmp(builtin->name, "held") == 0;
  if (!builtin->cost || (is_constant_time && where != INSIDE_UNIT))
    return;
  const char *subject = where == INSIDE_UNIT ? "for each key, this" : "this";
  remark(self, use->span, subject, builtin->cost);
}

static bool is_constant(const gh_expression *expression) {
  if (expression->form == GH_FORM_CALL)
    return !expression->first && !expression->declaration->uses;
  return expression->form == GH_FORM_NUMBER;
}

/* Outside units, a join's range is no worse than any other. */
static bool can_be_costly(const gh_expression *domain, position where) {
  if (where == INSIDE_UNIT && strcmp(domain->builtin->name, "..") == 0)
    return !is_constant(domain->first) || !is_constant(domain->first->next);
  return domain->builtin->cost != NULL;
}

static const char *inputs_of(const linter *self, const gh_join_plan *join) {
  const char *text = "";
  for (size_t i = 0; i < join->outside.count; i++)
    if (join->inputs >> i & 1)
      text = gh_keep(self->program,
                     gh_format("%s%s%s", text, *text ? " and " : " for each value of ",
                               gh_span_text(self->program, join->outside.items[i]->span)));
  return text;
}

/* This takes the place of the remark on its domain. */
static void lint_join(linter *self, const gh_expression *quantifier, position where) {
  const gh_expression *domain = quantifier->first;
  const char *sequel = where == INSIDE_UNIT ? "; then every key is visited after any change" : "";
  char *cause = gh_format("indexed in one pass%s%s", inputs_of(self, quantifier->join), sequel);
  remark(self, domain->span, "when this is long and searched often, it is",
         gh_keep(self->program, cause));
  for (const gh_expression *operand = domain->first; operand; operand = operand->next)
    lint(self, operand, where);
  lint(self, domain->next, where);
}

static void lint(linter *self, const gh_expression *expression, position where) {
  if (where == OBLIGED && expression->unit_count == 0)
    where = OUTSIDE_UNITS;
  if (where == OBLIGED && expression->is_unit) {
    lint_unit(self, expression);
    return;
  }
  if (expression->join && can_be_costly(expression->first, where)) {
    lint_join(self, expression, where);
    return;
  }
  if (expression->form == GH_FORM_LET)
    expression->local->ownership =
        where == INSIDE_UNIT ? ownership_of(expression->first) : GH_FOREIGN;
  if (expression->form == GH_FORM_CALL)
    lint_call(self, expression, where);
  if (expression->form == GH_FORM_BUILTIN)
    lint_builtin(self, expression, where);
  if (where == INSIDE_UNIT && expression->form == GH_FORM_EXPORT &&
      expression->type != GH_TYPE_MEMORY)
    remark(self, expression->span, "every key is visited again when this changes, as it is used",
           "other than to compare with an address");
  for (const gh_expression *operand = expression->first; operand; operand = operand->next) {
    bool released = where == OBLIGED && !gh_is_obliged(expression, operand);
    if (expression->form != GH_FORM_COMPARE || !gh_address_variable(operand))
      lint(self, operand, released ? OUTSIDE_UNITS : where);
  }
}

static void lint_clause(linter *self) {
  const gh_declaration *clause = self->clause;
  const char *why;
  gh_can_recheck(clause, &why);
  if (why) {
    remark(self, clause->span, "it", why);
    return;
  }
  GH_EACH (declaration, self->program->declarations)
    (*declaration)->linted = 0;
  if (clause->guard)
    lint(self, clause->guard, OUTSIDE_UNITS);
  lint(self, clause->body, OBLIGED);
}

/* A collection costs in proportion to the heap anyway, so only the mutator's moments count. */
void gh_lint_program(gh_program *program, FILE *out) {
  const uint32_t costly_anyway = 1 << GH_ON_INITIALIZE | 1 << GH_ON_COLLECT | 1 << GH_ON_DRAIN |
                                 1 << GH_ON_FINALIZE | 1 << GH_ON_SHUTDOWN;
  linter self = {.program = program, .out = out};
  size_t clauses = 0;
  size_t local = 0;
  GH_EACH (item, program->declarations) {
    self.clause = *item;
    if (self.clause->sort != GH_SORT_CLAUSE || self.clause->undefined_observer ||
        !(self.clause->events & ~costly_anyway))
      continue;
    size_t remarks = self.remarks;
    lint_clause(&self);
    clauses++;
    local += remarks == self.remarks;
  }
  fprintf(out, "%zu of the %zu clauses that the mutator's operations evaluate are local.\n", local,
          clauses);
}
