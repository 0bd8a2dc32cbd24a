/* A quantifier is a loop over its domain or, if it is a unit, over the keys that are pending. */
#include "emitter.h"

#include <inttypes.h>

static void emit_binder_note(gh_emitter *self, const gh_expression *quantifier) {
  const gh_local *local = quantifier->local;
  gh_term variable = gh_term_of(self, local);
  gh_note_kind kind = quantifier->first->builtin->note;
  gh_emit_note(self, kind, local->span, local->type,
               kind == GH_NOTE_FIELD ? GH_TEXT(self, "%s, of_%s", variable, variable) : variable);
}

/* Takes one value of the body into the result. */
static void emit_fold(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant) {
  const gh_expression *body = quantifier->first->next;
  gh_term variable = gh_term_of(self, quantifier->local);
  gh_variant of_body = gh_for_operand(variant, quantifier, body);
  if (quantifier->form == GH_FORM_COUNT || quantifier->form == GH_FORM_SUM) {
    gh_line(self, "%s += %s;", result, gh_emit_value(self, body, of_body));
    return;
  }
  bool matters = quantifier->form != GH_FORM_FORALL;
  gh_label next = {0};
  gh_emit_test(self, body, of_body, matters, &next);
  if (quantifier->form == GH_FORM_SELECT)
    gh_line(self, "gh_select(run, %s, &at_%s);", result, variable);
  else if (quantifier->form == GH_FORM_FIRST)
    gh_line(self, "%s = %s; break;", result, variable);
  else
    gh_line(self, "%s = %d; break;", result, matters);
  gh_place_label(self, next);
}

static int result_when_empty(const gh_expression *quantifier) {
  if (quantifier->form == GH_FORM_FIRST && quantifier->type == GH_TYPE_INT)
    return -1;
  return quantifier->form == GH_FORM_FORALL;
}

static const char *domain_code(gh_emitter *self, const gh_expression *domain, gh_term variable,
                               gh_variant variant) {
  variant = gh_for_value(variant);
  return gh_sited(self, gh_builtin_code(self, domain, variable, variant), domain, variant);
}

/* It is called in_VARIABLE. */
static void declare_extent(gh_emitter *self, const gh_expression *domain, gh_term variable,
                           gh_variant variant) {
  if (domain->builtin->note == GH_NOTE_FIELD)
    gh_line(self, "uint64_t of_%s;", variable);
  gh_line(self, "const gh_extent in_%s = %s;", variable,
          domain_code(self, domain, variable, variant));
}

static bool goes_in_chunks(const gh_expression *quantifier, gh_variant variant) {
  return variant == GH_OBLIGED && quantifier->form == GH_FORM_FORALL &&
         quantifier->first->builtin->shape == GH_DOMAIN_EXTENT;
}

static gh_term bind_variable(gh_emitter *self, const gh_expression *quantifier) {
  return gh_bind(self, quantifier->local, gh_new_name(self, quantifier->local->name));
}

static gh_scope enter_loop(gh_emitter *self) {
  self->loop_depth++;
  return gh_enter_scope(self);
}

gh_scope gh_open_loop(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  const gh_expression *domain = quantifier->first;
  gh_term v = bind_variable(self, quantifier);
  if (domain->builtin->shape != GH_DOMAIN_EXTENT) {
    gh_line(self, "%s", domain_code(self, domain, v, variant));
    return enter_loop(self);
  }
  declare_extent(self, domain, v, variant);
  if (goes_in_chunks(quantifier, variant))
    gh_line(self,
            "const gh_turns turns_%s = gh_begin_turns(&run->watch, in_%s.length); "
            "for (uint64_t turn = turns_%s.first; turn < turns_%s.end; turn++) { "
            "gh_take_turn(&run->watch, turns_%s, turn);",
            v, v, v, v, v);
  else
    gh_line(self, "for (uint64_t turn = 0; turn < in_%s.length; turn++) {", v);
  gh_put(self, " const uint64_t %s = in_%s.first + turn * in_%s.step;", v, v, v);
  return enter_loop(self);
}

void gh_close_loop(gh_emitter *self, gh_scope scope) {
  self->loop_depth--;
  gh_leave_scope(self, scope, "}");
}

static void emit_turn(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant) {
  if (variant != GH_EXPLAINING) {
    emit_fold(self, quantifier, result, variant);
    return;
  }
  gh_term mark = gh_declare(self, GH_TYPE_INT, "notes", "run->note_count");
  emit_binder_note(self, quantifier);
  emit_fold(self, quantifier, result, variant);
  gh_line(self, "run->note_count = %s;", mark);
}

static void emit_loop(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant) {
  gh_scope loop = gh_open_loop(self, quantifier, variant);
  emit_turn(self, quantifier, result, variant);
  if (quantifier->join)
    gh_line(self, "%s_spent++;", result);
  gh_close_loop(self, loop);
  if (goes_in_chunks(quantifier, variant))
    gh_line(self, "gh_end_turns(&run->watch, turns_%s);", gh_term_of(self, quantifier->local));
}

static void emit_join(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant) {
  gh_scope unanswered = gh_open_join(self, quantifier, result, variant);
  emit_loop(self, quantifier, result, variant);
  gh_close_join(self, quantifier, result, unanswered);
}

static gh_term declare_result(gh_emitter *self, const gh_expression *quantifier,
                              gh_variant variant) {
  return gh_declare(self, quantifier->type, quantifier->label,
                    quantifier->form == GH_FORM_SELECT
                        ? gh_sited(self, "gh_make_region($!)", quantifier, variant)
                        : GH_TEXT(self, "%d", result_when_empty(quantifier)));
}

gh_term gh_emit_candidate_loop(gh_emitter *self, const gh_expression *quantifier,
                               gh_variant variant) {
  gh_term result = declare_result(self, quantifier, variant);
  gh_term variable = bind_variable(self, quantifier);
  if (variant == GH_EXPLAINING && quantifier->first->builtin->note == GH_NOTE_FIELD)
    declare_extent(self, quantifier->first, variable, variant);
  gh_line(self, "while (gh_next_candidate(&candidates)) { const uint64_t %s = candidates.value;",
          variable);
  gh_scope loop = enter_loop(self);
  emit_turn(self, quantifier, result, variant);
  gh_close_loop(self, loop);
  return result;
}

/* They are called inputs_VARIABLE. Returns how many there are. */
static size_t declare_inputs(gh_emitter *self, const gh_expression *unit, gh_term v) {
  const gh_expression *domain = unit->first;
  gh_captures captures = gh_captures_of(unit);
  if (domain->builtin->shape == GH_DOMAIN_EXTENT) {
    declare_extent(self, domain, v, GH_WATCHING);
    gh_line(self, "const uint64_t inputs_%s[] = {in_%s.first, in_%s.step, in_%s.length", v, v, v,
            v);
  } else {
    gh_line(self, "const uint64_t inputs_%s[] = {(uint64_t)%s, 0, 0", v,
            domain->first ? gh_emit_value(self, domain->first, GH_WATCHING) : "0");
  }
  GH_EACH (local, captures)
    gh_put(self, ", (uint64_t)%s", gh_term_of(self, *local));
  gh_put(self, "};");
  return GH_DOMAIN_WORDS + captures.count;
}

/* A key must be seen to read all that it depends on, so it knows nothing from outside. */
static void emit_visits(gh_emitter *self, const gh_expression *unit, gh_term result) {
  const gh_expression *domain = unit->first;
  gh_term v = bind_variable(self, unit);
  size_t inputs = declare_inputs(self, unit, v);
  gh_line(self, "if (gh_is_stale(&units[%" PRIu32 "], inputs_%s, %zu))", unit->first_unit, v,
          inputs);
  gh_line(self,
          "for (run->watch.begin_visits(&run->watch, &units[%" PRIu32 "], %d, %d, inputs_%s, %zu); "
          "run->watch.next_visit(&run->watch);) { const uint64_t %s = run->watch.value;",
          unit->first_unit, domain->builtin->shape, unit->local->type == GH_TYPE_ADDR, v, inputs,
          v);
  gh_scope loop = enter_loop(self);
  gh_label fails = {0};
  self->hidden = self->known.count;
  gh_emit_test(self, domain->next, GH_OBLIGED, true, &fails);
  if (domain->builtin->shape == GH_DOMAIN_LIST)
    gh_line(self, "if (run->watch.follow_link(&run->watch, %s))",
            gh_emit_value(self, domain->first->next, GH_WATCHING));
  gh_line(self, "continue;");
  gh_place_label(self, fails);
  gh_line(self, "%s = false; break;", result);
  gh_close_loop(self, loop);
}

gh_term gh_emit_quantifier(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  gh_term result = declare_result(self, quantifier, variant);
  if (variant == GH_RECHECKING)
    emit_visits(self, quantifier, result);
  else
    (quantifier->join ? emit_join : emit_loop)(self, quantifier, result, variant);
  if (variant == GH_EXPLAINING) {
    gh_line(self, "if (%s == %d)", result, result_when_empty(quantifier));
    gh_emit_note(self, GH_NOTE_TRUTH, quantifier->span, GH_TYPE_BOOL, result);
  }
  return result;
}
