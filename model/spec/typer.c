/* Resolves names, checks types, and works out what each declaration reads.
 *
 * A name means the innermost variable of that name, else a declaration of this file or of one that
 * was read before it, else a built-in. So a new built-in never changes what a spec means. */
#include "typer.h"

typedef struct typer {
  gh_program *program;
  gh_declaration *owner;
  gh_local *scope;
  bool under_old;
  size_t call_depth; /* of the declarations that are being typed */
} typer;

static gh_type type_of(typer self, gh_expression *expression);

gh_declaration *gh_find_symbol(const gh_program *program, const char *name) {
  gh_declaration *found;
  HASH_FIND_STR(program->symbols, name, found);
  return found;
}

static bool is_visible(const gh_declaration *declaration, gh_span from) {
  return declaration && declaration->span.file->order <= from.file->order;
}

static gh_local *find_local(const typer *self, const char *name) {
  gh_local *local = self->scope;
  while (local && !(local->name && strcmp(local->name, name) == 0))
    local = local->outer;
  return local;
}

static const gh_builtin *first_builtin(const char *name) {
  for (size_t i = 0; i < gh_builtin_count; i++)
    if (strcmp(gh_builtins[i].name, name) == 0)
      return &gh_builtins[i];
  return NULL;
}

/* The built-in that a plain name or call stands for, if nothing hides it. */
static const gh_builtin *unhidden_builtin(const typer *self, const gh_expression *expression,
                                          const char *suffix) {
  if (expression->form != GH_FORM_APPLY || find_local(self, expression->name) ||
      is_visible(gh_find_symbol(self->program, expression->name), expression->span))
    return NULL;
  return first_builtin(gh_keep(self->program, gh_format("%s%s", expression->name, suffix)));
}

static void require(typer self, gh_expression *expression, gh_type wanted) {
  gh_type found = type_of(self, expression);
  if (found != wanted)
    gh_reject(self.program, expression->span, "expected %s, found %s", gh_type_names[wanted],
              gh_type_names[found]);
}

static void note_uses(const typer *self, uint32_t uses, uint32_t old_uses) {
  self->owner->uses |= uses;
  self->owner->old_uses |= self->under_old ? uses : old_uses;
}

static _Noreturn void reject_unknown(const typer *self, const gh_expression *expression) {
  gh_guess guess = {.wrong = expression->name};
  for (const gh_local *local = self->scope; local; local = local->outer)
    if (local->name)
      gh_guess_offer(&guess, local->name);
  for (const gh_declaration *symbol = self->program->symbols; symbol; symbol = symbol->hh.next)
    if (is_visible(symbol, expression->span))
      gh_guess_offer(&guess, symbol->name);
  for (size_t i = 0; i < gh_builtin_count; i++)
    if (gh_builtins[i].name[0] >= 'A' && gh_builtins[i].name[0] != '[')
      gh_guess_offer(&guess, gh_builtins[i].name);
  gh_reject(self->program, expression->span, "unknown name '%s'%s", expression->name,
            gh_guess_hint(&guess));
}

static const char *spell_types(gh_program *program, const char *letters) {
  const char *text = "";
  for (const char *letter = letters; *letter; letter++)
    text = gh_keep(program, gh_format("%s%s%s", text, letter == letters ? "" : ", ",
                                      gh_type_names[gh_type_of_letter(*letter)]));
  return text;
}

static _Noreturn void reject_operands(gh_program *program, const gh_expression *expression,
                                      const char *letters) {
  const char *forms = "";
  for (const gh_builtin *form = gh_builtins; form < gh_builtins + gh_builtin_count; form++)
    if (strcmp(form->name, expression->name) == 0)
      forms = gh_keep(program, gh_format("%s%s(%s)", forms, *forms ? " or " : "",
                                         spell_types(program, form->parameters)));
  gh_reject(program, expression->span, "'%s' takes %s, not (%s)", expression->name, forms,
            spell_types(program, letters));
}

/* Its operands have their types already. */
static gh_type choose_builtin(const typer *self, gh_expression *expression) {
  char letters[GH_MAX_OPERANDS + 2] = {0};
  size_t count = 0;
  for (const gh_expression *operand = expression->first; operand && count <= GH_MAX_OPERANDS;
       operand = operand->next)
    letters[count++] = gh_type_names[operand->type][0];
  for (const gh_builtin *form = gh_builtins; form < gh_builtins + gh_builtin_count; form++) {
    if (strcmp(form->name, expression->name) == 0 && strcmp(form->parameters, letters) == 0) {
      expression->form = GH_FORM_BUILTIN;
      expression->builtin = form;
      note_uses(self, form->uses, form->old_uses);
      return form->result;
    }
  }
  reject_operands(self->program, expression, letters);
}

static gh_type type_builtin(typer self, gh_expression *expression) {
  for (gh_expression *operand = expression->first; operand; operand = operand->next)
    type_of(self, operand);
  return choose_builtin(&self, expression);
}

static void type_arguments(typer self, gh_expression *call, const gh_declaration *callee) {
  const gh_local *parameter = callee->parameters;
  gh_expression *argument = call->first;
  for (; parameter && argument; parameter = parameter->next, argument = argument->next)
    require(self, argument, parameter->type);
  if (parameter)
    gh_reject(self.program, call->span, "'%s' needs an argument for its parameter '%s'",
              callee->name, parameter->name);
  if (argument)
    gh_reject(self.program, argument->span, "'%s' has no parameter for this", callee->name);
}

/* Calls can double the work at every level, and so could keep a short spec busy for years. */
void gh_add_expansion(gh_program *program, size_t *total, size_t terms, gh_span place) {
  *total += terms;
  if (*total > GH_MAX_SPEC_EXPANSION)
    gh_reject(program, place,
              "with every call written out, this takes the spec past %d terms; bind a value that "
              "is used twice with 'let'",
              GH_MAX_SPEC_EXPANSION);
}

static gh_type type_call(typer self, gh_expression *call, gh_declaration *callee) {
  gh_declaration *owner = self.owner;
  type_arguments(self, call, callee);
  if (callee->progress == GH_BEING_TYPED)
    gh_reject(self.program, call->span,
              "'%s' is defined in terms of itself; to walk a list, write 'forall x from A by B'",
              callee->name);
  if (self.call_depth < GH_MAX_SPEC_CALL_DEPTH)
    gh_type_declaration(self.program, callee, self.call_depth + 1);
  owner->call_depth = GH_MAX(owner->call_depth, callee->call_depth + 1);
  if (callee->progress != GH_TYPED || owner->call_depth > GH_MAX_SPEC_CALL_DEPTH)
    gh_reject(self.program, call->span, "calls are nested more than %d deep",
              GH_MAX_SPEC_CALL_DEPTH);
  gh_add_expansion(self.program, &owner->expansion, callee->expansion, call->span);
  note_uses(&self, callee->uses, callee->old_uses);
  owner->has_loops |= callee->has_loops;
  if (!owner->undefined_observer)
    owner->undefined_observer = callee->undefined_observer;
  call->form = callee->sort >= GH_SORT_VARIABLE ? GH_FORM_EXPORT : GH_FORM_CALL;
  call->declaration = callee;
  return callee->type;
}

/* AbsMem[n, f] is parsed as an index into a name, and is one built-in. */
static void merge_table_name(const typer *self, gh_expression *index) {
  const gh_builtin *table = unhidden_builtin(self, index->first, "[]");
  if (table && !index->first->first) {
    index->name = table->name;
    index->first = index->first->next;
  }
}

static gh_type type_application(typer self, gh_expression *expression) {
  gh_local *local = find_local(&self, expression->name);
  gh_declaration *symbol = gh_find_symbol(self.program, expression->name);
  if (local && !expression->first) {
    expression->form = GH_FORM_LOCAL;
    expression->local = local;
    return local->type;
  }
  if (is_visible(symbol, expression->span))
    return type_call(self, expression, symbol->definition ? symbol->definition : symbol);
  if (strcmp(expression->name, "[]") == 0)
    merge_table_name(&self, expression);
  const gh_builtin *builtin = first_builtin(expression->name);
  if (!builtin && local)
    gh_reject(self.program, expression->span, "'%s' is a variable, not a function", local->name);
  if (!builtin)
    reject_unknown(&self, expression);
  if (builtin->is_domain)
    gh_reject(self.program, expression->span, "'%s' can only follow the 'in' of a quantifier",
              builtin->name);
  return type_builtin(self, expression);
}

static typer binding(typer self, gh_local *local, gh_type type) {
  local->type = type;
  local->outer = self.scope;
  self.scope = local;
  return self;
}

/* A region or a memory is wrapped in the domain "in". A list's step sees the variable. */
static gh_type type_domain(typer self, gh_expression *quantifier) {
  gh_expression *domain = quantifier->first;
  const gh_builtin *builtin = unhidden_builtin(&self, domain, "");
  if (!builtin || !builtin->is_domain) {
    gh_expression *wrapper = GH_NEW(self.program, gh_expression);
    *wrapper = (gh_expression){.form = GH_FORM_APPLY,
                               .span = domain->span,
                               .name = "in",
                               .first = domain,
                               .next = domain->next};
    domain->next = NULL;
    quantifier->first = wrapper;
    return type_builtin(self, wrapper);
  }
  if (strcmp(builtin->name, "from..by") != 0)
    return type_builtin(self, domain);
  require(self, domain->first, GH_TYPE_ADDR);
  require(binding(self, quantifier->local, GH_TYPE_ADDR), domain->first->next, GH_TYPE_ADDR);
  return choose_builtin(&self, domain);
}

static gh_type type_selection(const typer *self, const gh_expression *domain) {
  if (domain->builtin->shape != GH_DOMAIN_REGION)
    gh_reject(self->program, domain->span, "'select' chooses from a region");
  note_uses(self, GH_USES_UNWATCHED, 0);
  return GH_TYPE_REGION;
}

static gh_type type_quantifier(typer self, gh_expression *quantifier) {
  self.owner->has_loops = true;
  self = binding(self, quantifier->local, type_domain(self, quantifier));
  require(self, quantifier->first->next,
          quantifier->form == GH_FORM_SUM ? GH_TYPE_INT : GH_TYPE_BOOL);
  if (quantifier->form == GH_FORM_FIRST && quantifier->local->type == GH_TYPE_MEMORY)
    gh_reject(self.program, quantifier->span, "'first' finds an int, an addr or a node");
  if (quantifier->form == GH_FORM_FIRST)
    return quantifier->local->type;
  if (quantifier->form == GH_FORM_SELECT)
    return type_selection(&self, quantifier->first);
  return quantifier->form >= GH_FORM_COUNT ? GH_TYPE_INT : GH_TYPE_BOOL;
}

static gh_type type_comparison(typer self, gh_expression *comparison) {
  gh_type type = type_of(self, comparison->first);
  gh_type other = type_of(self, comparison->first->next);
  bool orders = strpbrk(comparison->name, "<>");
  if (type != other)
    gh_reject(self.program, comparison->span, "cannot compare %s with %s", gh_type_names[type],
              gh_type_names[other]);
  if (type == GH_TYPE_REGION || (orders && type != GH_TYPE_INT && type != GH_TYPE_ADDR))
    gh_reject(self.program, comparison->span, "'%s' does not apply to a %s", comparison->name,
              gh_type_names[type]);
  return GH_TYPE_BOOL;
}

static gh_type type_if(typer self, gh_expression *condition) {
  require(self, condition, GH_TYPE_BOOL);
  gh_type type = type_of(self, condition->next);
  require(self, condition->next->next, type);
  return type;
}

/* A memory is only a name for a range, so old(m)[a] would quietly read the present. */
static gh_type type_old(typer self, gh_expression *old) {
  self.under_old = true;
  gh_type type = type_of(self, old->first);
  if (type == GH_TYPE_MEMORY)
    gh_reject(self.program, old->span, "put the whole read inside old(), as in old(m[a])");
  return type;
}

static gh_type type_by_form(typer self, gh_expression *expression) {
  gh_expression *first = expression->first;
  switch (expression->form) {
  case GH_FORM_NUMBER:
    return GH_TYPE_INT;
  case GH_FORM_APPLY:
    return type_application(self, expression);
  case GH_FORM_LOCAL:
    return expression->local->type;
  case GH_FORM_COMPARE:
    return type_comparison(self, expression);
  case GH_FORM_AND:
  case GH_FORM_OR:
  case GH_FORM_IMPLIES:
    for (gh_expression *operand = first; operand; operand = operand->next)
      require(self, operand, GH_TYPE_BOOL);
    return GH_TYPE_BOOL;
  case GH_FORM_IF:
    return type_if(self, first);
  case GH_FORM_OLD:
    return type_old(self, expression);
  case GH_FORM_LET:
    return type_of(binding(self, expression->local, type_of(self, first)), first->next);
  default:
    return type_quantifier(self, expression);
  }
}

static gh_type type_of(typer self, gh_expression *expression) {
  self.owner->expansion++;
  return expression->type = type_by_form(self, expression);
}

void gh_type_declaration(gh_program *program, gh_declaration *declaration, size_t call_depth) {
  if (declaration->progress == GH_TYPED)
    return;
  declaration->progress = GH_BEING_TYPED;
  typer self = {.program = program, .owner = declaration, .call_depth = call_depth};
  for (gh_local *parameter = declaration->parameters; parameter; parameter = parameter->next) {
    if (find_local(&self, parameter->name))
      gh_reject(program, parameter->span, "there is already a parameter '%s'", parameter->name);
    self = binding(self, parameter, parameter->type);
  }
  if (declaration->guard)
    require(self, declaration->guard, GH_TYPE_BOOL);
  if (declaration->type_is_inferred)
    declaration->type = type_of(self, declaration->body);
  else if (declaration->body)
    require(self, declaration->body, declaration->type);
  else if (declaration->sort == GH_SORT_OBSERVER)
    declaration->undefined_observer = declaration;
  else
    declaration->uses = GH_USES_MEMORY;
  declaration->progress = GH_TYPED;
}
