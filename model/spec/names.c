/* What the generated C calls each value: the function whose result it is, or else the variable or
 * parameter that it is given to, or else what computes it. */
#include "emitter.h"

#include <ctype.h>

static const char *const quantifier_names[] = {
    [GH_FORM_FORALL] = "forall", [GH_FORM_EXISTS] = "exists", [GH_FORM_FIRST] = "first",
    [GH_FORM_SELECT] = "select", [GH_FORM_COUNT] = "count",   [GH_FORM_SUM] = "sum"};

/* A look-up has the name of the memory or region that it looks into. */
static const char *own_name(const gh_expression *value) {
  if (value->form >= GH_FORM_FORALL)
    return quantifier_names[value->form];
  if (value->name && strcmp(value->name, "[]") == 0)
    return own_name(value->first);
  return value->name && isalpha((unsigned char)*value->name) ? value->name
                                                             : gh_type_names[value->type];
}

/* Whether the value of a part is that of the whole, with no step between. */
static bool stands_for(const gh_expression *part, const gh_expression *whole) {
  if (whole->form == GH_FORM_BUILTIN)
    return strcmp(whole->builtin->code, "$0") == 0;
  return whole->form == GH_FORM_OLD || (whole->form == GH_FORM_LET && !part->next);
}

static void name_value(gh_expression *value, const char *given) {
  const gh_local *receiver = NULL;
  if (value->form == GH_FORM_CALL || value->form == GH_FORM_LET)
    receiver = value->form == GH_FORM_CALL ? value->declaration->parameters : value->local;
  value->label = given ? given : own_name(value);
  for (gh_expression *part = value->first; part; part = part->next) {
    name_value(part, stands_for(part, value) ? given : receiver ? receiver->name : NULL);
    receiver = receiver && value->form == GH_FORM_CALL ? receiver->next : NULL;
  }
}

void gh_name_values(gh_program *program) {
  GH_EACH (item, program->declarations) {
    if ((*item)->body)
      name_value((*item)->body, (*item)->name);
    if ((*item)->guard)
      name_value((*item)->guard, "during");
  }
}
