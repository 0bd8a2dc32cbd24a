/* Every mutant of a file is compiled into one spec, behind the panel's switch. While it is off, a
 * mutant marks whether it would have changed a value, so a trace need be run again only for those
 * that would have. */
#include "instruments.h"

typedef struct swap {
  const char *from;
  const char *to;
  const char *code; /* of `to`, unless it is the same in C */
} swap;

static const swap operators[] = {{"==", "!="}, {"!=", "=="}, {"<", "<="}, {"<=", "<"},
                                 {">", ">="},  {">=", ">"},  {"+", "-"},  {"-", "+"},
                                 {"*", "+"},   {"&", "|"},   {"|", "&"},  {"^", "|"}};

static const swap names[] = {{"WHITE", "GRAY", "1"},
                             {"GRAY", "BLACK", "2"},
                             {"BLACK", "WHITE", "0"},
                             {"true", "false", "0"},
                             {"false", "true", "1"}};

/* Under old() only the region that the spec names is kept. */
static const swap regions[] = {{"r1", "r2", "&$s->r2"}, {"r2", "r1", "&$s->to_abs"}};

static const swap *find_swap(const swap *swaps, size_t count, const gh_expression *expression) {
  bool is_primitive = expression->form == GH_FORM_BUILTIN || expression->form == GH_FORM_COMPARE;
  for (size_t i = 0; i < count && is_primitive; i++)
    if (strcmp(swaps[i].from, expression->name) == 0)
      return &swaps[i];
  return NULL;
}

static size_t add_mutant(const gh_rewriter *self, const gh_expression *place, const char *change) {
  return gh_add_point(self, GH_POINT_MUTANT, place->span, change);
}

static size_t add_swap(const gh_rewriter *self, const gh_expression *place, const swap *change) {
  return add_mutant(self, place,
                    gh_keep(self->program, gh_format("%s becomes %s", change->from, change->to)));
}

static bool is_spared(const gh_rewriter *self, size_t point) {
  const gh_study *study = self->program->study;
  return study->is_spared && study->is_spared(study->context, &study->points.items[point]);
}

/* `changed` is C, in which the place's own value is `own`. */
static void vary(const gh_rewriter *self, gh_expression *place, size_t point, const char *changed) {
  if (is_spared(self, point))
    return;
  gh_reshape(place, GH_FORM_BUILTIN, (gh_expression *[]){gh_lift(self, place), NULL});
  gh_recode(self, place,
            "({ uint64_t own = (uint64_t)$0; (%s)gh_vary(%zu, own, (uint64_t)(%s)); })",
            place->type == GH_TYPE_REGION ? "const gh_region *" : "uint64_t", point, changed);
}

/* The place is not evaluated at all while the mutant is on. */
static void bypass(const gh_rewriter *self, gh_expression *place, size_t point,
                   gh_expression *other) {
  if (is_spared(self, point))
    return;
  gh_expression *is_on = gh_instrument(self, place->span, "gh_skips", point);
  gh_reshape(place, GH_FORM_IF, (gh_expression *[]){is_on, other, gh_lift(self, place), NULL});
}

static void drop(const gh_rewriter *self, gh_expression *place, bool truth, const char *change) {
  if (place->form == GH_FORM_BUILTIN && place->builtin->uses == GH_USES_GHOST_CALLS)
    return; /* it is true wherever its clause is evaluated */
  size_t point = add_mutant(self, place, change);
  gh_expression constant = {GH_FORM_NUMBER, place->span, .number = truth, .type = GH_TYPE_BOOL};
  vary(self, place, point, truth ? "1" : "0");
  bypass(self, place, point, gh_lift(self, &constant));
}

static void swap_operator(const gh_rewriter *self, gh_expression *place, const swap *change) {
  bool is_signed = place->form == GH_FORM_COMPARE && place->first->type == GH_TYPE_INT;
  size_t point = add_swap(self, place, change);
  if (!is_spared(self, point))
    gh_recode(self, place,
              "({ %s left = $0, right = $1; gh_vary(%zu, left %s right, left %s right); })",
              is_signed ? "int64_t" : "uint64_t", point, change->from, change->to);
}

static void mutate_leaf(const gh_rewriter *self, gh_expression *place) {
  const swap *change = find_swap(names, GH_COUNT_OF(names), place);
  if (!change && !self->under_old)
    change = find_swap(regions, GH_COUNT_OF(regions), place);
  if (change)
    vary(self, place, add_swap(self, place, change), change->code);
  else if (place->form == GH_FORM_NUMBER)
    vary(self, place, add_mutant(self, place, "is one more"), "own + 1");
}

static void mutate(gh_rewriter self, gh_expression *place) {
  gh_expression *first = place->first;
  if (!first) {
    mutate_leaf(&self, place);
    return;
  }
  const swap *change = first->next ? find_swap(operators, GH_COUNT_OF(operators), place) : NULL;
  gh_form form = place->form;
  bool was_under_old = self.under_old;
  self.under_old |= form == GH_FORM_OLD;
  for (gh_expression *operand = first; operand; operand = operand->next) {
    mutate(self, operand);
    if (form == GH_FORM_AND || form == GH_FORM_OR)
      drop(&self, operand, form == GH_FORM_AND, "is dropped");
  }
  if (change)
    swap_operator(&self, place, change);
  else if (form == GH_FORM_BUILTIN && strcmp(place->name, "!") == 0)
    vary(&self, place, add_mutant(&self, place, "! is dropped"), "!own");
  else if (form == GH_FORM_IMPLIES)
    drop(&self, first, true, "the premise is dropped");
  else if (form == GH_FORM_IF)
    vary(&self, first, add_mutant(&self, first, "the condition is negated"), "!own");
  else if (form == GH_FORM_OLD && !was_under_old)
    bypass(&self, place, add_mutant(&self, place, "old is dropped"), gh_lift(&self, first));
}

/* Each evaluation is counted, and none is made while the panel sleeps. */
static void add_gate(const gh_rewriter *self, gh_declaration *clause) {
  gh_expression *gate = gh_instrument(self, clause->span, "GH_IS_AWAKE", 0);
  if (clause->guard)
    gh_reshape(gate, GH_FORM_AND, (gh_expression *[]){gh_lift(self, gate), clause->guard, NULL});
  clause->guard = gate;
}

void gh_add_mutants(gh_rewriter self, gh_declaration *declaration) {
  mutate(self, declaration->body);
  if (declaration->sort == GH_SORT_CLAUSE)
    drop(&self, declaration->body, true, "the clause is dropped");
  if (declaration->guard) {
    mutate(self, declaration->guard);
    drop(&self, declaration->guard, true, "the guard is dropped");
  }
  if (declaration->sort == GH_SORT_CLAUSE)
    add_gate(&self, declaration);
}
