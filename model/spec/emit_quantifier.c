/* A quantifier is a loop over its domain or, if it is a unit, over the keys that are pending. */
#include "emitter.h"

#include <inttypes.h>

static void emit_binder_note(gh_emitter *self, const gh_expression *quantifier) {
  const gh_local *variable = quantifier->local;
  gh_note_kind kind = quantifier->first->builtin->note;
  gh_open_note(self, kind, variable->span, variable->type);
  gh_emit_local(self, variable);
  if (kind == GH_NOTE_FIELD)
    gh_put(self, ", of%zu", variable->number);
  gh_put(self, "}); ");
}

/* Takes one value of the body into the result. */
static void emit_fold(gh_emitter *self, const gh_expression *quantifier, size_t result,
                      size_t body) {
  if (quantifier->form == GH_FORM_FIRST) {
    gh_put(self, "if (t%zu) { t%zu = ", body, result);
    gh_emit_local(self, quantifier->local);
    gh_put(self, "; break; }");
  } else if (quantifier->form == GH_FORM_SELECT) {
    gh_put(self, "if (t%zu) gh_select(run, t%zu, &at%zu);", body, result,
           quantifier->local->number);
  } else if (quantifier->type == GH_TYPE_INT) {
    gh_put(self, "t%zu += t%zu;", result, body);
  } else {
    gh_put(self, "if (t%zu != t%zu) { t%zu = t%zu; break; }", body, result, result, body);
  }
}

static int result_when_empty(const gh_expression *quantifier) {
  if (quantifier->form == GH_FORM_FIRST && quantifier->type == GH_TYPE_INT)
    return -1;
  return quantifier->form == GH_FORM_FORALL;
}

static void declare_extent(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  size_t number = quantifier->local->number;
  if (quantifier->first->builtin->note == GH_NOTE_FIELD)
    gh_put(self, "uint64_t of%zu; ", number);
  gh_put(self, "const gh_extent in%zu = ", number);
  gh_emit_code(self, quantifier->first, quantifier->local, gh_for_value(variant));
  gh_put(self, ";");
  gh_new_line(self);
}

static bool goes_in_chunks(const gh_expression *quantifier, gh_variant variant) {
  return variant == GH_OBLIGED && quantifier->form == GH_FORM_FORALL &&
         quantifier->first->builtin->shape == GH_DOMAIN_EXTENT;
}

void gh_open_loop(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  size_t n = quantifier->local->number;
  if (quantifier->first->builtin->shape != GH_DOMAIN_EXTENT) {
    gh_emit_code(self, quantifier->first, quantifier->local, gh_for_value(variant));
    return;
  }
  declare_extent(self, quantifier, variant);
  if (goes_in_chunks(quantifier, variant))
    gh_put(self,
           "const gh_turns turns%zu = gh_begin_turns(&run->watch, in%zu.length); "
           "for (uint64_t turn%zu = turns%zu.first; turn%zu < turns%zu.end; turn%zu++) { "
           "gh_take_turn(&run->watch, turns%zu, turn%zu);",
           n, n, n, n, n, n, n, n, n);
  else
    gh_put(self, "for (uint64_t turn%zu = 0; turn%zu < in%zu.length; turn%zu++) {", n, n, n, n);
  gh_put(self, " const uint64_t ");
  gh_emit_local(self, quantifier->local);
  gh_put(self, " = in%zu.first + turn%zu * in%zu.step;", n, n, n);
}

static void close_loop(gh_emitter *self) {
  self->indent--;
  gh_new_line(self);
  gh_put(self, "}");
  gh_new_line(self);
}

static void emit_turn(gh_emitter *self, const gh_expression *quantifier, size_t result,
                      gh_variant variant) {
  const gh_expression *body = quantifier->first->next;
  bool explains = variant == GH_EXPLAINING;
  self->indent++;
  gh_new_line(self);
  size_t mark = explains ? gh_emit_note_mark(self) : 0;
  if (explains)
    emit_binder_note(self, quantifier);
  emit_fold(self, quantifier, result,
            gh_emit_temporary(self, body, gh_for_operand(variant, quantifier, body)));
  if (explains)
    gh_put(self, " run->note_count = mark%zu;", mark);
}

static void emit_loop(gh_emitter *self, const gh_expression *quantifier, size_t result,
                      gh_variant variant) {
  if (quantifier->join)
    gh_open_join(self, quantifier, result, variant);
  gh_open_loop(self, quantifier, variant);
  emit_turn(self, quantifier, result, variant);
  if (quantifier->join)
    gh_put(self, " spent%zu++;", result);
  close_loop(self);
  if (goes_in_chunks(quantifier, variant))
    gh_put(self, "gh_end_turns(&run->watch, turns%zu); ", quantifier->local->number);
  if (quantifier->join)
    gh_close_join(self, quantifier, result);
}

static size_t declare_result(gh_emitter *self, const gh_expression *quantifier) {
  gh_put(self, "%st%zu = ", gh_c_type(quantifier->type), self->temporaries);
  if (quantifier->form == GH_FORM_SELECT)
    gh_put(self, "gh_make_region(run, %zu);", gh_add_site(self, quantifier->span));
  else
    gh_put(self, "%d;", result_when_empty(quantifier));
  gh_new_line(self);
  return self->temporaries++;
}

size_t gh_emit_candidate_loop(gh_emitter *self, const gh_expression *quantifier,
                              gh_variant variant) {
  size_t result = declare_result(self, quantifier);
  if (variant == GH_EXPLAINING && quantifier->first->builtin->note == GH_NOTE_FIELD)
    declare_extent(self, quantifier, variant);
  gh_put(self, "while (gh_next_candidate(&candidates)) { const uint64_t ");
  gh_emit_local(self, quantifier->local);
  gh_put(self, " = candidates.value;");
  emit_turn(self, quantifier, result, variant);
  close_loop(self);
  return result;
}

/* Returns how many there are. */
static size_t declare_inputs(gh_emitter *self, const gh_expression *unit) {
  const gh_expression *domain = unit->first;
  size_t n = unit->local->number;
  gh_captures captures = gh_captures_of(unit);
  if (domain->builtin->shape == GH_DOMAIN_EXTENT) {
    declare_extent(self, unit, GH_WATCHING);
    gh_put(self, "const uint64_t inputs%zu[] = {in%zu.first, in%zu.step, in%zu.length", n, n, n, n);
  } else if (domain->first) {
    size_t start = gh_emit_temporary(self, domain->first, GH_WATCHING);
    gh_put(self, "const uint64_t inputs%zu[] = {(uint64_t)t%zu, 0, 0", n, start);
  } else {
    gh_put(self, "const uint64_t inputs%zu[] = {0, 0, 0", n);
  }
  GH_EACH (local, captures) {
    gh_put(self, ", (uint64_t)");
    gh_emit_local(self, *local);
  }
  gh_put(self, "};");
  gh_new_line(self);
  return GH_DOMAIN_WORDS + captures.count;
}

static void emit_visits(gh_emitter *self, const gh_expression *unit, size_t result) {
  const gh_expression *domain = unit->first;
  size_t n = unit->local->number;
  size_t inputs = declare_inputs(self, unit);
  gh_put(self, "if (gh_is_stale(&units[%" PRIu32 "], inputs%zu, %zu))", unit->first_unit, n,
         inputs);
  gh_new_line(self);
  gh_put(self,
         "for (run->watch.begin_visits(&run->watch, &units[%" PRIu32 "], %d, %d, inputs%zu, %zu); "
         "t%zu && run->watch.next_visit(&run->watch);) { const uint64_t ",
         unit->first_unit, domain->builtin->shape, unit->local->type == GH_TYPE_ADDR, n, inputs,
         result);
  gh_emit_local(self, unit->local);
  gh_put(self, " = run->watch.value;");
  self->indent++;
  gh_new_line(self);
  gh_put(self, "t%zu = ", result);
  gh_emit_expression(self, domain->next, GH_OBLIGED);
  if (domain->builtin->shape == GH_DOMAIN_LIST) {
    gh_put(self, " && run->watch.follow_link(&run->watch, ");
    gh_emit_expression(self, domain->first->next, GH_WATCHING);
    gh_put(self, ")");
  }
  gh_put(self, ";");
  close_loop(self);
}

void gh_emit_quantifier(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  gh_open_block(self);
  size_t result = declare_result(self, quantifier);
  if (variant == GH_RECHECKING)
    emit_visits(self, quantifier, result);
  else
    emit_loop(self, quantifier, result, variant);
  if (variant == GH_EXPLAINING) {
    gh_put(self, "if (t%zu == %d) ", result, result_when_empty(quantifier));
    gh_open_note(self, GH_NOTE_TRUTH, quantifier->span, GH_TYPE_BOOL);
    gh_put(self, "t%zu}); ", result);
  }
  gh_put(self, "t%zu", result);
  gh_close_block(self);
}
