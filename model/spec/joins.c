/* Finds the joins of index.h. A quantifier's body is taken apart into the steps by which it comes
 * to matter, in the order of their evaluation. If one fails, the body is neutral and nothing more
 * is evaluated. So a value can be passed over if the two sides of an equation differ, and if all
 * that comes before is defined.
 *
 * A step is taken when the index is filled if it needs only the variable and the index's inputs,
 * and when it is probed if it does not need the variable. Any other step is mixed. Neither takes
 * that, so its parts become steps of their own until what is left cannot be undefined. */
#include "program.h"

enum { MOST_STEPS = 64 }; /* calls can double them at every level */

typedef struct planner {
  gh_program *program;
  const gh_local *variable;
  gh_captures outside;
  gh_step steps[MOST_STEPS];
  size_t count;
  uint32_t inputs;
  size_t old_depth;
  size_t kept; /* the steps up to the last equation */
  uint32_t kept_inputs;
} planner;

static uint32_t needs_of_local(const planner *self, const gh_local *local) {
  for (size_t i = self->count; i > 0; i--)
    if (self->steps[i - 1].local == local)
      return self->steps[i - 1].needs;
  for (size_t i = 0; i < self->outside.count; i++)
    if (self->outside.items[i] == local)
      return UINT32_C(1) << i;
  return local == self->variable ? GH_NEEDS_VARIABLE : 0;
}

static uint32_t needs_of(const planner *self, const gh_expression *expression) {
  uint32_t needs = expression->form == GH_FORM_LOCAL ? needs_of_local(self, expression->local) : 0;
  for (const gh_expression *operand = expression->first; operand; operand = operand->next)
    needs |= needs_of(self, operand);
  return needs;
}

static bool is_mixed(const planner *self, const gh_expression *expression) {
  uint32_t needs = needs_of(self, expression);
  return needs & GH_NEEDS_VARIABLE && needs & ~(GH_NEEDS_VARIABLE | self->inputs);
}

static bool is_full(const planner *self) {
  return self->count == MOST_STEPS;
}

static void add_step(planner *self, gh_step_kind kind, const gh_expression *expression,
                     const gh_local *local) {
  gh_step step = {kind, expression, local, needs_of(self, expression), self->old_depth};
  if (!is_full(self))
    self->steps[self->count++] = step;
}

static void add_inputs(planner *self, const gh_expression *expression) {
  self->inputs |= needs_of(self, expression) & ~GH_NEEDS_VARIABLE;
}

static void vouch_for(planner *self, const gh_expression *expression);

static bool is_wrapper(const gh_expression *expression) {
  gh_form form = expression->form;
  return form == GH_FORM_LET || form == GH_FORM_CALL || form == GH_FORM_OLD;
}

/* Returns what a wrapper stands for. An argument may call the same function, so all of them are
 * vouched for before any is bound. */
static const gh_expression *unwrap(planner *self, const gh_expression *wrapper) {
  const gh_expression *first = wrapper->first;
  if (wrapper->form == GH_FORM_OLD) {
    self->old_depth++;
    return first;
  }
  bool is_let = wrapper->form == GH_FORM_LET;
  const gh_expression *end = is_let ? first->next : NULL;
  const gh_local *local = is_let ? wrapper->local : wrapper->declaration->parameters;
  for (const gh_expression *value = first; value != end; value = value->next)
    if (is_mixed(self, value))
      vouch_for(self, value);
  for (const gh_expression *value = first; value != end; value = value->next, local = local->next)
    add_step(self, GH_STEP_BIND, value, local);
  return is_let ? end : wrapper->declaration->body;
}

/* Whether it can be undefined although its operands are not. */
static bool is_partial(const gh_expression *expression) {
  if (expression->form == GH_FORM_BUILTIN)
    return gh_is_partial(expression->builtin);
  return expression->form >= GH_FORM_FORALL;
}

/* Adds steps that are all defined only if the expression is. */
static void vouch_for(planner *self, const gh_expression *expression) {
  size_t old_depth = self->old_depth;
  if (is_full(self))
    return;
  if (!is_mixed(self, expression)) {
    add_step(self, GH_STEP_EVALUATE, expression, NULL);
  } else if (is_wrapper(expression)) {
    vouch_for(self, unwrap(self, expression));
  } else if (is_partial(expression)) {
    add_inputs(self, expression);
    add_step(self, GH_STEP_EVALUATE, expression, NULL);
  } else {
    for (const gh_expression *operand = expression->first; operand; operand = operand->next)
      vouch_for(self, operand);
  }
  self->old_depth = old_depth;
}

/* It is of use if the outer side can vary while the index stays the same. Further equations
 * sharpen the hash, unless they would tie the index to more inputs. */
static bool add_equation(planner *self, const gh_expression *inner, const gh_expression *outer) {
  uint32_t fixed = self->inputs | needs_of(self, inner);
  uint32_t sought = needs_of(self, outer);
  uint32_t inputs = fixed & ~GH_NEEDS_VARIABLE;
  if (sought & GH_NEEDS_VARIABLE || !(sought & ~fixed) || self->count + 2 > MOST_STEPS ||
      (self->kept && inputs != self->kept_inputs))
    return false;
  add_step(self, GH_STEP_INNER_SIDE, inner, NULL);
  add_step(self, GH_STEP_OUTER_SIDE, outer, NULL);
  self->kept = self->count;
  self->kept_inputs = self->inputs = inputs;
  return true;
}

static bool is_operator(const gh_expression *expression, const char *name) {
  return (expression->form == GH_FORM_BUILTIN || expression->form == GH_FORM_COMPARE) &&
         strcmp(expression->name, name) == 0;
}

static bool is_literally(const gh_expression *expression, bool truth) {
  if (expression->form == GH_FORM_NUMBER)
    return (expression->number != 0) == truth;
  return is_operator(expression, truth ? "true" : "false");
}

static void require(planner *self, const gh_expression *expression, bool truth);

static bool require_choice(planner *self, const gh_expression *condition, bool truth) {
  const gh_expression *then = condition->next;
  bool needs_then = is_literally(then->next, !truth);
  if (!needs_then && !is_literally(then, !truth))
    return false;
  require(self, condition, needs_then);
  require(self, needs_then ? then : then->next, truth);
  return true;
}

/* False if the requirement does not come apart. */
static bool require_parts(planner *self, const gh_expression *whole, bool truth) {
  const gh_expression *first = whole->first;
  if (is_operator(whole, truth ? "==" : "!="))
    return add_equation(self, first, first->next) || add_equation(self, first->next, first);
  if (whole->form == GH_FORM_IF)
    return require_choice(self, first, truth);
  if (is_wrapper(whole)) {
    require(self, unwrap(self, whole), truth);
  } else if (is_operator(whole, "!")) {
    require(self, first, !truth);
  } else if (whole->form == GH_FORM_IMPLIES && !truth) {
    require(self, first, true);
    require(self, first->next, false);
  } else if (whole->form == (truth ? GH_FORM_AND : GH_FORM_OR)) {
    for (const gh_expression *operand = first; operand; operand = operand->next)
      require(self, operand, truth);
  } else {
    return false;
  }
  return true;
}

/* The body matters only if the expression has this truth. An integer is true unless it is zero. */
static void require(planner *self, const gh_expression *expression, bool truth) {
  size_t old_depth = self->old_depth;
  bool mixed = !is_full(self) && is_mixed(self, expression);
  if (!mixed || !require_parts(self, expression, truth)) {
    if (mixed)
      vouch_for(self, expression);
    add_step(self, truth ? GH_STEP_TRUE : GH_STEP_FALSE, expression, NULL);
  }
  self->old_depth = old_depth;
}

static gh_join_plan *keep_plan(const planner *self) {
  gh_join_plan *plan = GH_NEW(self->program, gh_join_plan);
  plan->number = self->program->join_count++;
  plan->outside = self->outside;
  plan->inputs = self->kept_inputs;
  plan->steps.count = self->kept;
  plan->steps.items = gh_keep(self->program, gh_allocate(self->kept, sizeof(gh_step)));
  gh_copy_items(plan->steps.items, self->steps, self->kept, sizeof(gh_step));
  return plan;
}

static gh_join_plan *plan_join(gh_program *program, const gh_expression *quantifier) {
  planner self = {program, quantifier->local, gh_free_variables_of(quantifier)};
  if (self.outside.count > GH_MAX_CAPTURES)
    return NULL;
  add_inputs(&self, quantifier->first);
  require(&self, quantifier->first->next, quantifier->form != GH_FORM_FORALL);
  return self.kept ? keep_plan(&self) : NULL;
}

static bool plan_declaration(gh_program *program, gh_declaration *declaration);

/* Returns whether there is a join in it, or in what it calls. */
static bool plan(gh_program *program, gh_expression *expression) {
  if (expression->form >= GH_FORM_FORALL && expression->form != GH_FORM_SELECT)
    expression->join = plan_join(program, expression);
  bool found = expression->join != NULL;
  if (expression->form == GH_FORM_CALL)
    found = plan_declaration(program, expression->declaration);
  for (gh_expression *operand = expression->first; operand; operand = operand->next)
    found |= plan(program, operand);
  return found;
}

static bool plan_declaration(gh_program *program, gh_declaration *declaration) {
  if (!declaration->joins_are_planned) {
    declaration->has_joins = plan(program, declaration->body);
    declaration->has_joins |= declaration->guard && plan(program, declaration->guard);
  }
  declaration->joins_are_planned = true;
  return declaration->has_joins;
}

void gh_plan_joins(gh_program *program) {
  GH_EACH (clause, program->declarations)
    if ((*clause)->sort == GH_SORT_CLAUSE && !(*clause)->undefined_observer)
      plan_declaration(program, *clause);
}
