/* An expression that explains itself keeps a stack of notes. Whatever turns out not to decide the
 * result takes its notes off again, such as an iteration that held or a premise that was true, and
 * what is left at the end is the witness. */
#include "emitter.h"

#include <inttypes.h>

enum { LONGEST_EXPANSION = 800 }; /* in lines, after which a function only calls others */
enum { MOST_EXPANSIONS = 4000 };

gh_variant gh_for_value(gh_variant variant) {
  if (variant < GH_PLAIN)
    return GH_UNHURRIED;
  return variant == GH_PLAIN ? GH_PLAIN : GH_WATCHING;
}

gh_variant gh_for_operand(gh_variant variant, const gh_expression *whole,
                          const gh_expression *part) {
  return variant == GH_EXPLAINING || gh_is_obliged(whole, part) ? variant : gh_for_value(variant);
}

static gh_variant settled(const gh_expression *expression, gh_variant variant) {
  return variant == GH_RECHECKING && expression->unit_count == 0 ? GH_WATCHING : variant;
}

static gh_term emit_operand(gh_emitter *self, const gh_expression *whole, const gh_expression *part,
                            gh_variant variant) {
  return gh_emit_value(self, part, gh_for_operand(variant, whole, part));
}

static gh_term compute(gh_emitter *self, const gh_expression *expression, gh_variant variant,
                       gh_unsited code) {
  gh_term known = gh_recall(self, code);
  if (known)
    return known;
  return gh_remember(self, code,
                     gh_declare(self, expression->type, expression->label,
                                gh_sited(self, code, expression, variant)));
}

/* A call whose arguments have been evaluated. */
typedef struct call_plan {
  const char *code;
  gh_term arguments[GH_MAX_SPEC_PARAMETERS];
} call_plan;

static bool passes_namesake(const gh_expression *argument, const gh_local *parameter) {
  return argument->form == GH_FORM_LOCAL && argument->name &&
         strcmp(argument->name, parameter->name) == 0;
}

static call_plan prepare_call(gh_emitter *self, const gh_expression *call, gh_variant variant) {
  call_plan plan;
  gh_term *term = plan.arguments;
  const char *list = self->state;
  if (variant == GH_RECHECKING)
    list = GH_TEXT(self, "%s, units + %" PRIu32, list, call->first_unit);
  if (variant == GH_EXPLAINING)
    gh_emit_note(self, GH_NOTE_CALL, call->span, GH_TYPE_BOOL, "");
  const gh_local *parameter = call->declaration->parameters;
  for (const gh_expression *argument = call->first; argument; argument = argument->next, term++) {
    *term = gh_emit_value(self, argument, gh_for_value(variant));
    list = GH_TEXT(self, "%s, %s", list, *term);
    if (variant == GH_EXPLAINING && !passes_namesake(argument, parameter))
      gh_emit_variable_note(self, parameter, *term);
    parameter = parameter->next;
  }
  plan.code =
      GH_TEXT(self, "%s(run, %s)", gh_function_name(self, call->declaration, variant), list);
  return plan;
}

/* Outside a loop, one that loops itself has too little to gain. */
static bool is_expanded(const gh_emitter *self, const gh_expression *call, gh_variant variant) {
  return variant >= GH_PLAIN && self->lines < LONGEST_EXPANSION &&
         self->expansions < MOST_EXPANSIONS &&
         (self->loop_depth > 0 || !call->declaration->has_loops);
}

static gh_term emit_call(gh_emitter *self, const gh_expression *call, gh_variant variant) {
  call_plan plan = prepare_call(self, call, variant);
  gh_term result = variant == GH_EXPLAINING ? NULL : gh_recall(self, plan.code);
  if (result)
    return result;
  if (is_expanded(self, call, variant)) {
    size_t bindings = gh_bind_parameters(self, call->declaration, plan.arguments);
    result = gh_emit_value(self, call->declaration->body, variant);
    self->bindings.count = bindings;
  } else {
    gh_want_function(self, call->declaration, variant);
    result = gh_declare(self, call->type, call->declaration->name, plan.code);
  }
  return gh_remember(self, plan.code, result);
}

static gh_term emit_export(gh_emitter *self, const gh_expression *use, gh_variant variant) {
  const gh_declaration *export = use->declaration;
  if (export->sort == GH_SORT_MEMORY)
    return GH_TEXT(self, "%s_export", export->name);
  return compute(self, use, variant,
                 GH_TEXT(self, "gh_read_variable($!, %s, %s_export)", self->state, export->name));
}

/* One that only names something, or is another type for its operand, is a term as it stands. */
static gh_term emit_builtin(gh_emitter *self, const gh_expression *use, gh_variant variant) {
  const char *pattern = use->builtin->code;
  gh_unsited code = gh_builtin_code(self, use, NULL, variant);
  bool is_term = use->first ? strcmp(pattern, "$0") == 0 : !strstr(pattern, "$!");
  return is_term ? code : compute(self, use, variant, code);
}

/* A pointer that the collector moves, compared with an address, is watched by where it crosses. */
static gh_term watch_comparison(gh_emitter *self, const gh_expression *comparison) {
  const gh_expression *left = comparison->first;
  bool on_the_right = gh_address_variable(left->next);
  const char *relation = comparison->name;
  gh_term address = gh_emit_value(self, on_the_right ? left : left->next, GH_WATCHING);
  const char *variable = gh_address_variable(on_the_right ? left->next : left)->name;
  const char *operands = GH_TEXT(self, "run, %s, %s_export, %s", self->state, variable, address);
  bool above = (relation[0] == '>') != on_the_right;
  const char *code =
      strpbrk(relation, "<>")
          ? GH_TEXT(self, "%sgh_variable_is_above(%s, %d)", above ? "" : "!", operands,
                    (relation[1] == '=') == above)
          : GH_TEXT(self, "%sgh_variable_is_at(%s)", relation[0] == '!' ? "!" : "", operands);
  return compute(self, comparison, GH_WATCHING, code);
}

/* A comparison that holds can be the reason too, under a negation. */
static gh_term emit_comparison(gh_emitter *self, const gh_expression *comparison,
                               gh_variant variant) {
  const gh_expression *first = comparison->first;
  const char *relation = comparison->name;
  if (variant > GH_PLAIN && (gh_address_variable(first) || gh_address_variable(first->next)))
    return watch_comparison(self, comparison);
  const char *cast = first->type == GH_TYPE_INT && strpbrk(relation, "<>") ? "(int64_t)" : "";
  gh_term left = gh_emit_value(self, first, gh_for_value(variant));
  gh_term right = gh_emit_value(self, first->next, gh_for_value(variant));
  gh_term holds = compute(self, comparison, variant,
                          GH_TEXT(self, "%s%s %s %s%s", cast, left, relation, cast, right));
  if (variant == GH_EXPLAINING)
    gh_line(self, "gh_note_comparison(run, %zu, %s, %d, %s, %s, \"%s\");",
            gh_add_site(self, comparison->span), holds, first->type, left, right, relation);
  return holds;
}

static void test_connective(gh_emitter *self, const gh_expression *whole, gh_variant variant,
                            bool wanted, gh_label *otherwise) {
  bool is_and = whole->form == GH_FORM_AND;
  bool forgets = variant == GH_EXPLAINING && whole->form != GH_FORM_OR;
  gh_term mark = forgets ? gh_declare(self, GH_TYPE_INT, "notes", "run->note_count") : NULL;
  gh_label decided = {0};
  const gh_expression *operand = whole->first;
  for (; operand->next; operand = operand->next) {
    gh_emit_test(self, operand, gh_for_operand(variant, whole, operand), whole->form != GH_FORM_OR,
                 wanted == is_and ? otherwise : &decided);
    if (forgets)
      gh_line(self, "run->note_count = %s;", mark);
  }
  gh_emit_test(self, operand, variant, wanted, otherwise);
  gh_place_label(self, decided);
}

static bool is_connective(const gh_expression *expression) {
  gh_form form = expression->form;
  return form == GH_FORM_AND || form == GH_FORM_OR || form == GH_FORM_IMPLIES;
}

static gh_term emit_connective(gh_emitter *self, const gh_expression *whole, gh_variant variant) {
  gh_term result = gh_declare(self, GH_TYPE_BOOL, whole->label, "false");
  gh_label done = {0};
  test_connective(self, whole, variant, true, &done);
  gh_line(self, "%s = true;", result);
  gh_place_label(self, done);
  return result;
}

static gh_term emit_if(gh_emitter *self, const gh_expression *choice, gh_variant variant) {
  const gh_expression *then = choice->first->next;
  gh_term result = gh_new_name(self, choice->label);
  gh_label otherwise = {0};
  gh_label done = {0};
  gh_line(self, "%s%s;", gh_c_type(choice->type), result);
  gh_emit_test(self, choice->first, gh_for_value(variant), true, &otherwise);
  gh_line(self, "%s = %s;", result, emit_operand(self, choice, then, variant));
  gh_jump(self, &done);
  gh_place_label(self, otherwise);
  gh_line(self, "%s = %s;", result, emit_operand(self, choice, then->next, variant));
  gh_place_label(self, done);
  return result;
}

static gh_term emit_old(gh_emitter *self, const gh_expression *operand, gh_variant variant) {
  gh_term present = self->state;
  self->state = GH_TEXT(self, "%s->old", present);
  gh_term result = gh_emit_value(self, operand, gh_for_value(variant));
  self->state = present;
  return result;
}

/* Returns its body. */
static const gh_expression *bind_let(gh_emitter *self, const gh_expression *let,
                                     gh_variant variant) {
  gh_term value = gh_bind(self, let->local, gh_emit_value(self, let->first, gh_for_value(variant)));
  if (variant == GH_EXPLAINING)
    gh_emit_variable_note(self, let->local, value);
  return let->first->next;
}

/* Whether a truth has no parts that could say more than its own value does. */
static bool is_atom(const gh_expression *expression) {
  if (expression->form == GH_FORM_BUILTIN)
    return expression->builtin->parameters[0] != 'b';
  return expression->form == GH_FORM_LOCAL || expression->form == GH_FORM_EXPORT ||
         expression->form == GH_FORM_OLD;
}

static gh_term explain_atom(gh_emitter *self, const gh_expression *atom) {
  gh_term value = gh_emit_value(self, atom, GH_UNHURRIED);
  gh_emit_note(self, GH_NOTE_TRUTH, atom->span, GH_TYPE_BOOL, value);
  return value;
}

gh_term gh_emit_value(gh_emitter *self, const gh_expression *expression, gh_variant variant) {
  variant = settled(expression, variant);
  if (variant == GH_EXPLAINING && is_atom(expression))
    return explain_atom(self, expression);
  if (is_connective(expression))
    return emit_connective(self, expression, variant);
  switch (expression->form) {
  case GH_FORM_NUMBER:
    return GH_TEXT(self, "%" PRIu64 "ul", expression->number);
  case GH_FORM_LOCAL:
    return gh_term_of(self, expression->local);
  case GH_FORM_CALL:
    return emit_call(self, expression, variant);
  case GH_FORM_EXPORT:
    return emit_export(self, expression, variant);
  case GH_FORM_BUILTIN:
    return emit_builtin(self, expression, variant);
  case GH_FORM_COMPARE:
    return emit_comparison(self, expression, variant);
  case GH_FORM_IF:
    return emit_if(self, expression, variant);
  case GH_FORM_OLD:
    return emit_old(self, expression->first, variant);
  case GH_FORM_LET:
    return gh_emit_value(self, bind_let(self, expression, variant), variant);
  default:
    return gh_emit_quantifier(self, expression, variant);
  }
}

/* Unlike a value, a test leaves all of a conjunction's steps known to what follows it. */
void gh_emit_test(gh_emitter *self, const gh_expression *truth, gh_variant variant, bool wanted,
                  gh_label *otherwise) {
  variant = settled(truth, variant);
  if (is_connective(truth)) {
    test_connective(self, truth, variant, wanted, otherwise);
  } else if (truth->form == GH_FORM_LET) {
    gh_emit_test(self, bind_let(self, truth, variant), variant, wanted, otherwise);
  } else if (truth->form == GH_FORM_CALL && is_expanded(self, truth, variant)) {
    size_t bindings =
        gh_bind_parameters(self, truth->declaration, prepare_call(self, truth, variant).arguments);
    if (truth->first)
      gh_put(self, "\n%*s/* %s */", (int)(2 * self->indent), "", truth->declaration->name);
    gh_emit_test(self, truth->declaration->body, variant, wanted, otherwise);
    self->bindings.count = bindings;
  } else {
    gh_jump_if(self, gh_emit_value(self, truth, variant), !wanted, otherwise);
  }
}
