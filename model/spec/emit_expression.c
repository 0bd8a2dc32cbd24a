/* Each truth is written twice: once to be fast, and once to explain itself. The second keeps a
 * stack of notes. Whatever turns out not to decide the result takes its notes off again, such as
 * an iteration that held or a premise that was true, and what is left at the end is the witness. */
#include "emitter.h"

#include <inttypes.h>

GH_PRINTF(2, 3) static void put(gh_emitter *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(self->out, format, arguments);
  va_end(arguments);
}

static void new_line(gh_emitter *self) {
  put(self, "\n%*s", (int)(2 * self->indent), "");
}

static void open_block(gh_emitter *self) {
  put(self, "({");
  self->indent++;
  new_line(self);
}

static void close_block(gh_emitter *self) {
  put(self, ";");
  self->indent--;
  new_line(self);
  put(self, "})");
}

size_t gh_add_site(gh_emitter *self, gh_span span) {
  GH_PUSH(self->sites, span);
  return self->sites.count - 1;
}

const char *gh_c_type(gh_type type) {
  if (type == GH_TYPE_REGION)
    return "const gh_region *";
  return type == GH_TYPE_BOOL ? "bool " : "uint64_t ";
}

void gh_emit_local(gh_emitter *self, const gh_local *local) {
  put(self, "v%zu_%s", local->number, local->name ? local->name : "");
}

void gh_emit_function_name(gh_emitter *self, const gh_declaration *function, bool explains) {
  put(self, "%s%s%zu_%s", explains ? "explain_" : "",
      function->sort == GH_SORT_CLAUSE ? "clause" : "f", function->number, function->name);
}

/* The caller writes the note's values and closes it with "});". */
static void open_note(gh_emitter *self, gh_note_kind kind, gh_span span, gh_type type) {
  put(self, "gh_leave_note(run, (gh_note){%d, %zu, %d, ", kind, gh_add_site(self, span), type);
}

void gh_emit_variable_note(gh_emitter *self, const gh_local *local) {
  if (!local->name || local->type == GH_TYPE_REGION)
    return;
  open_note(self, GH_NOTE_VARIABLE, local->span, local->type);
  gh_emit_local(self, local);
  put(self, "}); ");
}

static void emit_value(gh_emitter *self, const gh_expression *expression) {
  gh_emit_expression(self, expression, false);
}

/* Declares a temporary that holds the expression's value, and returns its number. */
static size_t emit_temporary(gh_emitter *self, const gh_expression *expression, bool explains) {
  size_t number = self->temporaries++;
  put(self, "%sconst t%zu = ", gh_c_type(expression->type), number);
  gh_emit_expression(self, expression, explains);
  put(self, ";");
  new_line(self);
  return number;
}

static size_t emit_note_mark(gh_emitter *self) {
  put(self, "const size_t mark%zu = run->note_count; ", self->temporaries);
  return self->temporaries++;
}

static const gh_expression *operand_at(const gh_expression *expression, int index) {
  const gh_expression *operand = expression->first;
  for (; index > 0; index--)
    operand = operand->next;
  return operand;
}

/* `variable` is the one that a domain binds. Operands that are truths explain for themselves. */
static void emit_code(gh_emitter *self, const gh_expression *expression, const gh_local *variable,
                      bool explains) {
  for (const char *code = expression->builtin->code; *code; code++) {
    if (*code != '$')
      fputc(*code, self->out);
    else if (*++code == 's')
      put(self, "s%zu", self->old_depth);
    else if (*code == '!')
      put(self, "run, %zu", gh_add_site(self, expression->span));
    else if (*code == 'n')
      new_line(self);
    else if (*code == 'v' && variable)
      gh_emit_local(self, variable);
    else if (*code == '#' && variable)
      put(self, "%zu", variable->number);
    else
      gh_emit_expression(self, operand_at(expression, *code - '0'), explains);
  }
}

static void emit_call(gh_emitter *self, const gh_expression *call) {
  gh_emit_function_name(self, call->declaration, false);
  put(self, "(run, s%zu", self->old_depth);
  for (const gh_expression *argument = call->first; argument; argument = argument->next) {
    put(self, ", ");
    emit_value(self, argument);
  }
  put(self, ")");
}

static bool passes_namesake(const gh_expression *argument, const gh_local *parameter) {
  return argument->form == GH_FORM_LOCAL && argument->name &&
         strcmp(argument->name, parameter->name) == 0;
}

static void explain_call(gh_emitter *self, const gh_expression *call) {
  size_t temporaries[GH_MAX_SPEC_PARAMETERS];
  size_t count = 0;
  open_block(self);
  open_note(self, GH_NOTE_CALL, call->span, GH_TYPE_BOOL);
  put(self, "}); ");
  const gh_local *parameter = call->declaration->parameters;
  for (const gh_expression *argument = call->first; argument; argument = argument->next) {
    temporaries[count] = emit_temporary(self, argument, false);
    if (parameter->type != GH_TYPE_REGION && !passes_namesake(argument, parameter)) {
      open_note(self, GH_NOTE_VARIABLE, parameter->span, parameter->type);
      put(self, "t%zu}); ", temporaries[count]);
    }
    parameter = parameter->next;
    count++;
  }
  gh_emit_function_name(self, call->declaration, true);
  put(self, "(run, s%zu", self->old_depth);
  for (size_t i = 0; i < count; i++)
    put(self, ", t%zu", temporaries[i]);
  put(self, ")");
  close_block(self);
}

static void emit_export(gh_emitter *self, const gh_declaration *export) {
  if (export->sort == GH_SORT_MEMORY)
    put(self, "UINT64_C(%zu)", export->number);
  else
    put(self, "%sgh_read_variable(&s%zu->memories[%zu])",
        export->type == GH_TYPE_BOOL ? "(bool)" : "", self->old_depth, export->number);
}

static const char *cast_for(const gh_expression *comparison) {
  return comparison->first->type == GH_TYPE_INT && strpbrk(comparison->name, "<>") ? "(int64_t)"
                                                                                   : "";
}

static void emit_comparison(gh_emitter *self, const gh_expression *comparison) {
  put(self, "(%s", cast_for(comparison));
  emit_value(self, comparison->first);
  put(self, " %s %s", comparison->name, cast_for(comparison));
  emit_value(self, comparison->first->next);
  put(self, ")");
}

/* A comparison that holds can be the reason too, under a negation. */
static void explain_comparison(gh_emitter *self, const gh_expression *comparison) {
  const char *cast = cast_for(comparison);
  open_block(self);
  size_t left = emit_temporary(self, comparison->first, false);
  size_t right = emit_temporary(self, comparison->first->next, false);
  put(self, "const bool holds%zu = %st%zu %s %st%zu; if (holds%zu) ", left, cast, left,
      comparison->name, cast, right, left);
  open_note(self, GH_NOTE_TRUTH, comparison->span, GH_TYPE_BOOL);
  put(self, "true}); else ");
  open_note(self, GH_NOTE_COMPARISON, comparison->span, comparison->first->type);
  put(self, "t%zu, t%zu, \"%s\"}); holds%zu", left, right, comparison->name, left);
  close_block(self);
}

static void emit_connective(gh_emitter *self, const gh_expression *expression, bool explains) {
  bool forgets = explains && expression->form != GH_FORM_OR;
  size_t mark = 0;
  if (forgets) {
    open_block(self);
    mark = emit_note_mark(self);
  }
  put(self, expression->form == GH_FORM_IMPLIES ? "(!" : "(");
  for (const gh_expression *operand = expression->first; operand; operand = operand->next) {
    gh_emit_expression(self, operand, explains);
    if (!operand->next)
      break;
    put(self, expression->form == GH_FORM_AND ? " &&" : " ||");
    if (forgets)
      put(self,
          expression->form == GH_FORM_AND ? " (run->note_count = mark%zu, true) &&"
                                          : " (run->note_count = mark%zu, false) ||",
          mark);
    new_line(self);
  }
  put(self, ")");
  if (forgets)
    close_block(self);
}

static void emit_if(gh_emitter *self, const gh_expression *condition, bool explains) {
  put(self, "(");
  emit_value(self, condition);
  put(self, " ? ");
  gh_emit_expression(self, condition->next, explains);
  put(self, " : ");
  gh_emit_expression(self, condition->next->next, explains);
  put(self, ")");
}

static void emit_old(gh_emitter *self, const gh_expression *operand) {
  self->old_depth++;
  put(self, "({ gh_state *s%zu = s%zu->old; ", self->old_depth, self->old_depth - 1);
  emit_value(self, operand);
  put(self, "; })");
  self->old_depth--;
}

static void emit_let(gh_emitter *self, const gh_expression *let, bool explains) {
  open_block(self);
  put(self, "%sconst ", gh_c_type(let->local->type));
  gh_emit_local(self, let->local);
  put(self, " = ");
  emit_value(self, let->first);
  put(self, ";");
  new_line(self);
  if (explains)
    gh_emit_variable_note(self, let->local);
  gh_emit_expression(self, let->first->next, explains);
  close_block(self);
}

static void emit_binder_note(gh_emitter *self, const gh_expression *quantifier) {
  const gh_local *variable = quantifier->local;
  gh_note_kind kind = quantifier->first->builtin->note;
  open_note(self, kind, variable->span, variable->type);
  gh_emit_local(self, variable);
  if (kind == GH_NOTE_FIELD)
    put(self, ", of%zu", variable->number);
  put(self, "}); ");
}

/* Takes one value of the body into the result. */
static void emit_fold(gh_emitter *self, const gh_expression *quantifier, size_t result,
                      size_t body) {
  if (quantifier->form == GH_FORM_FIRST) {
    put(self, "if (t%zu) { t%zu = ", body, result);
    gh_emit_local(self, quantifier->local);
    put(self, "; break; }");
  } else if (quantifier->type == GH_TYPE_INT) {
    put(self, "t%zu += t%zu;", result, body);
  } else {
    put(self, "if (t%zu != t%zu) { t%zu = t%zu; break; }", body, result, result, body);
  }
}

static int result_when_empty(const gh_expression *quantifier) {
  if (quantifier->form == GH_FORM_FIRST && quantifier->type == GH_TYPE_INT)
    return -1;
  return quantifier->form == GH_FORM_FORALL;
}

static void emit_loop(gh_emitter *self, const gh_expression *quantifier, size_t result,
                      bool explains) {
  size_t mark = explains ? emit_note_mark(self) : 0;
  emit_code(self, quantifier->first, quantifier->local, false);
  self->indent++;
  new_line(self);
  if (explains)
    emit_binder_note(self, quantifier);
  size_t body = emit_temporary(self, quantifier->first->next, explains);
  emit_fold(self, quantifier, result, body);
  if (explains)
    put(self, " run->note_count = mark%zu;", mark);
  self->indent--;
  new_line(self);
  put(self, "}");
  new_line(self);
}

static void emit_quantifier(gh_emitter *self, const gh_expression *quantifier, bool explains) {
  size_t result = self->temporaries++;
  int undecided = result_when_empty(quantifier);
  open_block(self);
  put(self, "%st%zu = %d;", gh_c_type(quantifier->type), result, undecided);
  new_line(self);
  emit_loop(self, quantifier, result, explains);
  if (explains) {
    put(self, "if (t%zu == %d) ", result, undecided);
    open_note(self, GH_NOTE_TRUTH, quantifier->span, GH_TYPE_BOOL);
    put(self, "t%zu}); ", result);
  }
  put(self, "t%zu", result);
  close_block(self);
}

/* Whether a truth has no parts that could say more than its own value does. */
static bool is_atom(const gh_expression *expression) {
  if (expression->form == GH_FORM_BUILTIN)
    return expression->builtin->parameters[0] != 'b';
  return expression->form == GH_FORM_LOCAL || expression->form == GH_FORM_EXPORT ||
         expression->form == GH_FORM_OLD;
}

static void explain_atom(gh_emitter *self, const gh_expression *atom) {
  open_block(self);
  size_t value = emit_temporary(self, atom, false);
  open_note(self, GH_NOTE_TRUTH, atom->span, GH_TYPE_BOOL);
  put(self, "t%zu}); t%zu", value, value);
  close_block(self);
}

static void emit_by_form(gh_emitter *self, const gh_expression *expression, bool explains) {
  switch (expression->form) {
  case GH_FORM_NUMBER:
    put(self, "UINT64_C(%" PRIu64 ")", expression->number);
    break;
  case GH_FORM_LOCAL:
    gh_emit_local(self, expression->local);
    break;
  case GH_FORM_CALL:
    (explains ? explain_call : emit_call)(self, expression);
    break;
  case GH_FORM_EXPORT:
    emit_export(self, expression->declaration);
    break;
  case GH_FORM_BUILTIN:
    emit_code(self, expression, NULL, explains);
    break;
  case GH_FORM_COMPARE:
    (explains ? explain_comparison : emit_comparison)(self, expression);
    break;
  case GH_FORM_AND:
  case GH_FORM_OR:
  case GH_FORM_IMPLIES:
    emit_connective(self, expression, explains);
    break;
  case GH_FORM_IF:
    emit_if(self, expression->first, explains);
    break;
  case GH_FORM_OLD:
    emit_old(self, expression->first);
    break;
  case GH_FORM_LET:
    emit_let(self, expression, explains);
    break;
  default:
    emit_quantifier(self, expression, explains);
  }
}

void gh_emit_expression(gh_emitter *self, const gh_expression *expression, bool explains) {
  if (explains && is_atom(expression))
    explain_atom(self, expression);
  else
    emit_by_form(self, expression, explains);
}
