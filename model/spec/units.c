/* Finds the units of watch.h: each outermost `forall` that a clause obliges to be true. A
 * function's units are numbered from zero, and each call adds where they start in its caller. */
#include "program.h"

enum { MOST_UNITS = 256 }; /* in one expression; calls can double them at every level */

bool gh_is_obliged(const gh_expression *expression, const gh_expression *operand) {
  switch (expression->form) {
  case GH_FORM_AND:
    return true;
  case GH_FORM_OR:
  case GH_FORM_IMPLIES:
  case GH_FORM_LET:
  case GH_FORM_FORALL:
    return !operand->next;
  case GH_FORM_IF:
    return operand != expression->first;
  default:
    return false;
  }
}

const gh_declaration *gh_address_variable(const gh_expression *expression) {
  while (expression->form == GH_FORM_CALL && !expression->first && expression->declaration->body)
    expression = expression->declaration->body;
  bool is_one = expression->form == GH_FORM_EXPORT && expression->type == GH_TYPE_ADDR;
  return is_one ? expression->declaration : NULL;
}

static bool binds(const gh_expression *expression, const gh_local *local) {
  bool found = expression->form != GH_FORM_LOCAL && expression->local == local;
  for (const gh_expression *operand = expression->first; operand && !found; operand = operand->next)
    found = binds(operand, local);
  return found;
}

static void add_captures(gh_captures *captures, const gh_expression *quantifier,
                         const gh_expression *part) {
  for (const gh_expression *operand = part->first; operand; operand = operand->next)
    add_captures(captures, quantifier, operand);
  if (part->form != GH_FORM_LOCAL || captures->count > GH_MAX_CAPTURES)
    return;
  GH_EACH (known, *captures)
    if (*known == part->local)
      return;
  if (!binds(quantifier, part->local))
    captures->items[captures->count++] = part->local;
}

gh_captures gh_captures_of(const gh_expression *quantifier) {
  const gh_expression *domain = quantifier->first;
  gh_captures captures = {0};
  add_captures(&captures, quantifier, domain->next);
  if (domain->builtin->shape == GH_DOMAIN_LIST)
    add_captures(&captures, quantifier, domain->first->next);
  return captures;
}

gh_captures gh_free_variables_of(const gh_expression *quantifier) {
  gh_captures captures = {0};
  add_captures(&captures, quantifier, quantifier);
  return captures;
}

static bool can_be_unit(const gh_expression *quantifier) {
  const gh_builtin *domain = quantifier->first->builtin;
  return domain->shape != GH_DOMAIN_OTHER && domain->note != GH_NOTE_FIELD &&
         gh_captures_of(quantifier).count <= GH_MAX_CAPTURES;
}

static uint32_t plan_declaration(gh_declaration *declaration);

/* `expression` is obliged to be true. Returns how many units it has. */
static uint32_t plan(gh_expression *expression, uint32_t first) {
  uint32_t count = 0;
  if (expression->form == GH_FORM_FORALL)
    count = expression->is_unit = can_be_unit(expression);
  else if (expression->form == GH_FORM_CALL)
    count = plan_declaration(expression->declaration);
  else
    for (gh_expression *operand = expression->first; operand; operand = operand->next)
      count += gh_is_obliged(expression, operand) ? plan(operand, first + count) : 0;
  expression->first_unit = first;
  return expression->unit_count = count <= MOST_UNITS ? count : 0;
}

static uint32_t plan_declaration(gh_declaration *declaration) {
  if (!declaration->has_plan)
    plan(declaration->body, 0);
  declaration->has_plan = true;
  return declaration->body->unit_count;
}

bool gh_can_recheck(const gh_declaration *clause, const char **why) {
  *why = NULL;
  if (clause->undefined_observer || clause->events == 0)
    return false;
  if (clause->uses & GH_USES_SURVEY)
    *why = "reads the peeks, so where a plugin supports it, every clause gets a full pass";
  else if (clause->old_uses & GH_USES_GRAPH)
    *why = "reads the ghost graph under old(), for which the whole graph is copied";
  return !*why && !(clause->uses & GH_USES_UNWATCHED) && !clause->parameters &&
         clause->clause_kind != GH_REQUIRES;
}

void gh_plan_units(gh_program *program) {
  const char *why;
  GH_EACH (clause, program->declarations)
    if ((*clause)->sort == GH_SORT_CLAUSE && gh_can_recheck(*clause, &why))
      plan_declaration(*clause);
}
