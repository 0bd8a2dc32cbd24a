/* An expression that explains itself keeps a stack of notes. Whatever turns out not to decide the
 * result takes its notes off again, such as an iteration that held or a premise that was true, and
 * what is left at the end is the witness. */
#include "emitter.h"

#include <inttypes.h>

gh_variant gh_for_value(gh_variant variant) {
  return variant >= GH_RECHECKING ? GH_WATCHING : GH_PLAIN;
}

gh_variant gh_for_operand(gh_variant variant, const gh_expression *whole,
                          const gh_expression *part) {
  return variant == GH_EXPLAINING || gh_is_obliged(whole, part) ? variant : gh_for_value(variant);
}

static void emit_value(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  gh_emit_expression(self, expression, gh_for_value(variant));
}

static void emit_operand(gh_emitter *self, const gh_expression *whole, const gh_expression *part,
                         gh_variant variant) {
  gh_emit_expression(self, part, gh_for_operand(variant, whole, part));
}

size_t gh_emit_temporary(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  size_t number = self->temporaries++;
  gh_put(self, "%sconst t%zu = ", gh_c_type(expression->type), number);
  gh_emit_expression(self, expression, variant);
  gh_put(self, ";");
  gh_new_line(self);
  return number;
}

static const gh_expression *operand_at(const gh_expression *expression, int index) {
  const gh_expression *operand = expression->first;
  for (; index > 0; index--)
    operand = operand->next;
  return operand;
}

static void emit_site(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  gh_put(self, "run, %zu%s", gh_add_site(self, expression->span),
         variant >= GH_OBLIGED ? " | GH_WATCHED" : "");
}

void gh_emit_code(gh_emitter *self, const gh_expression *expression, const gh_local *variable,
                  gh_variant variant) {
  for (const char *code = expression->builtin->code; *code; code++) {
    if (*code != '$')
      fputc(*code, self->out);
    else if (*++code == 's')
      gh_put(self, "s%zu", self->old_depth);
    else if (*code == '!')
      emit_site(self, expression, variant);
    else if (*code == 'n')
      gh_new_line(self);
    else if (*code == 'v' && variable)
      gh_emit_local(self, variable);
    else if (*code == '#' && variable)
      gh_put(self, "%zu", variable->number);
    else
      emit_operand(self, expression, operand_at(expression, *code - '0'), variant);
  }
}

static void open_call(gh_emitter *self, const gh_expression *call, gh_variant variant) {
  gh_want_function(self, call->declaration, variant);
  gh_emit_function_name(self, call->declaration, variant);
  gh_put(self, "(run, s%zu", self->old_depth);
  if (variant == GH_RECHECKING)
    gh_put(self, ", units + %" PRIu32, call->first_unit);
}

static void emit_call(gh_emitter *self, const gh_expression *call, gh_variant variant) {
  open_call(self, call, variant);
  for (const gh_expression *argument = call->first; argument; argument = argument->next) {
    gh_put(self, ", ");
    emit_value(self, argument, variant);
  }
  gh_put(self, ")");
}

static bool passes_namesake(const gh_expression *argument, const gh_local *parameter) {
  return argument->form == GH_FORM_LOCAL && argument->name &&
         strcmp(argument->name, parameter->name) == 0;
}

static void explain_call(gh_emitter *self, const gh_expression *call) {
  size_t temporaries[GH_MAX_SPEC_PARAMETERS];
  size_t count = 0;
  gh_open_block(self);
  gh_open_note(self, GH_NOTE_CALL, call->span, GH_TYPE_BOOL);
  gh_put(self, "}); ");
  const gh_local *parameter = call->declaration->parameters;
  for (const gh_expression *argument = call->first; argument; argument = argument->next) {
    temporaries[count] = gh_emit_temporary(self, argument, GH_PLAIN);
    if (parameter->type != GH_TYPE_REGION && !passes_namesake(argument, parameter)) {
      gh_open_note(self, GH_NOTE_VARIABLE, parameter->span, parameter->type);
      gh_put(self, "t%zu}); ", temporaries[count]);
    }
    parameter = parameter->next;
    count++;
  }
  open_call(self, call, GH_EXPLAINING);
  for (size_t i = 0; i < count; i++)
    gh_put(self, ", t%zu", temporaries[i]);
  gh_put(self, ")");
  gh_close_block(self);
}

static void emit_export(gh_emitter *self, const gh_expression *use, gh_variant variant) {
  const gh_declaration *export = use->declaration;
  if (export->sort == GH_SORT_MEMORY) {
    gh_put(self, "UINT64_C(%zu)", export->number);
    return;
  }
  gh_put(self, "%sgh_read_variable(", export->type == GH_TYPE_BOOL ? "(bool)" : "");
  emit_site(self, use, variant);
  gh_put(self, ", s%zu, %zu)", self->old_depth, export->number);
}

static const char *cast_for(const gh_expression *comparison) {
  bool is_signed = comparison->first->type == GH_TYPE_INT && strpbrk(comparison->name, "<>");
  return is_signed ? "(int64_t)" : "";
}

/* A pointer that the collector moves, compared with an address, is watched by where it crosses. */
static void watch_comparison(gh_emitter *self, const gh_expression *comparison) {
  const gh_expression *left = comparison->first;
  bool on_the_right = gh_address_variable(left->next);
  const char *relation = comparison->name;
  gh_open_block(self);
  size_t address = gh_emit_temporary(self, on_the_right ? left : left->next, GH_WATCHING);
  size_t variable = gh_address_variable(on_the_right ? left->next : left)->number;
  if (strpbrk(relation, "<>")) {
    bool above = (relation[0] == '>') != on_the_right;
    gh_put(self, "%sgh_variable_is_above(run, s%zu, %zu, t%zu, %d)", above ? "" : "!",
           self->old_depth, variable, address, (relation[1] == '=') == above);
  } else {
    gh_put(self, "%sgh_variable_is_at(run, s%zu, %zu, t%zu)", relation[0] == '!' ? "!" : "",
           self->old_depth, variable, address);
  }
  gh_close_block(self);
}

/* A comparison that holds can be the reason too, under a negation. */
static void explain_comparison(gh_emitter *self, const gh_expression *comparison) {
  const char *cast = cast_for(comparison);
  gh_open_block(self);
  size_t left = gh_emit_temporary(self, comparison->first, GH_PLAIN);
  size_t right = gh_emit_temporary(self, comparison->first->next, GH_PLAIN);
  gh_put(self, "const bool holds%zu = %st%zu %s %st%zu; if (holds%zu) ", left, cast, left,
         comparison->name, cast, right, left);
  gh_open_note(self, GH_NOTE_TRUTH, comparison->span, GH_TYPE_BOOL);
  gh_put(self, "true}); else ");
  gh_open_note(self, GH_NOTE_COMPARISON, comparison->span, comparison->first->type);
  gh_put(self, "t%zu, t%zu, \"%s\"}); holds%zu", left, right, comparison->name, left);
  gh_close_block(self);
}

static void emit_comparison(gh_emitter *self, const gh_expression *comparison, gh_variant variant) {
  const gh_expression *left = comparison->first;
  if (variant == GH_EXPLAINING) {
    explain_comparison(self, comparison);
  } else if (variant >= GH_OBLIGED &&
             (gh_address_variable(left) || gh_address_variable(left->next))) {
    watch_comparison(self, comparison);
  } else {
    gh_put(self, "(%s", cast_for(comparison));
    emit_value(self, left, variant);
    gh_put(self, " %s %s", comparison->name, cast_for(comparison));
    emit_value(self, left->next, variant);
    gh_put(self, ")");
  }
}

static void emit_connective(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  bool forgets = variant == GH_EXPLAINING && expression->form != GH_FORM_OR;
  bool is_and = expression->form == GH_FORM_AND;
  size_t mark = 0;
  if (forgets) {
    gh_open_block(self);
    mark = gh_emit_note_mark(self);
  }
  gh_put(self, expression->form == GH_FORM_IMPLIES ? "(!" : "(");
  for (const gh_expression *operand = expression->first; operand; operand = operand->next) {
    emit_operand(self, expression, operand, variant);
    if (!operand->next)
      break;
    gh_put(self, is_and ? " &&" : " ||");
    if (forgets)
      gh_put(self, " (run->note_count = mark%zu, %s", mark, is_and ? "true) &&" : "false) ||");
    gh_new_line(self);
  }
  gh_put(self, ")");
  if (forgets)
    gh_close_block(self);
}

static void emit_if(gh_emitter *self, const gh_expression *choice, gh_variant variant) {
  gh_put(self, "(");
  emit_value(self, choice->first, variant);
  gh_put(self, " ? ");
  emit_operand(self, choice, choice->first->next, variant);
  gh_put(self, " : ");
  emit_operand(self, choice, choice->first->next->next, variant);
  gh_put(self, ")");
}

static void emit_old(gh_emitter *self, const gh_expression *operand, gh_variant variant) {
  self->old_depth++;
  gh_put(self, "({ gh_state *s%zu = s%zu->old; ", self->old_depth, self->old_depth - 1);
  emit_value(self, operand, variant);
  gh_put(self, "; })");
  self->old_depth--;
}

static void emit_let(gh_emitter *self, const gh_expression *let, gh_variant variant) {
  gh_open_block(self);
  gh_put(self, "%sconst ", gh_c_type(let->local->type));
  gh_emit_local(self, let->local);
  gh_put(self, " = ");
  emit_value(self, let->first, variant);
  gh_put(self, ";");
  gh_new_line(self);
  if (variant == GH_EXPLAINING)
    gh_emit_variable_note(self, let->local);
  emit_operand(self, let, let->first->next, variant);
  gh_close_block(self);
}

/* Whether a truth has no parts that could say more than its own value does. */
static bool is_atom(const gh_expression *expression) {
  if (expression->form == GH_FORM_BUILTIN)
    return expression->builtin->parameters[0] != 'b';
  return expression->form == GH_FORM_LOCAL || expression->form == GH_FORM_EXPORT ||
         expression->form == GH_FORM_OLD;
}

static void explain_atom(gh_emitter *self, const gh_expression *atom) {
  gh_open_block(self);
  size_t value = gh_emit_temporary(self, atom, GH_PLAIN);
  gh_open_note(self, GH_NOTE_TRUTH, atom->span, GH_TYPE_BOOL);
  gh_put(self, "t%zu}); t%zu", value, value);
  gh_close_block(self);
}

static void emit_by_form(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  switch (expression->form) {
  case GH_FORM_NUMBER:
    gh_put(self, "UINT64_C(%" PRIu64 ")", expression->number);
    break;
  case GH_FORM_LOCAL:
    gh_emit_local(self, expression->local);
    break;
  case GH_FORM_CALL:
    if (variant == GH_EXPLAINING)
      explain_call(self, expression);
    else
      emit_call(self, expression, variant);
    break;
  case GH_FORM_EXPORT:
    emit_export(self, expression, variant);
    break;
  case GH_FORM_BUILTIN:
    gh_emit_code(self, expression, NULL, variant);
    break;
  case GH_FORM_COMPARE:
    emit_comparison(self, expression, variant);
    break;
  case GH_FORM_AND:
  case GH_FORM_OR:
  case GH_FORM_IMPLIES:
    emit_connective(self, expression, variant);
    break;
  case GH_FORM_IF:
    emit_if(self, expression, variant);
    break;
  case GH_FORM_OLD:
    emit_old(self, expression->first, variant);
    break;
  case GH_FORM_LET:
    emit_let(self, expression, variant);
    break;
  default:
    gh_emit_quantifier(self, expression, variant);
  }
}

void gh_emit_expression(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  if (variant == GH_EXPLAINING && is_atom(expression))
    explain_atom(self, expression);
  else if (variant == GH_RECHECKING && expression->unit_count == 0)
    emit_by_form(self, expression, GH_WATCHING);
  else
    emit_by_form(self, expression, variant);
}
