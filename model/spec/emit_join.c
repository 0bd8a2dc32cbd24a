/* What a join has besides its plain loop: the two sides of its equation, and the function that
 * answers it from an index. All three are given its outside variables as an array. */
#include "emitter.h"

#include <inttypes.h>

static void want_answer(gh_emitter *self, const gh_expression *quantifier, gh_variant variant) {
  if (!(quantifier->join->variants >> variant & 1))
    GH_PUSH(self->functions, (gh_wanted){.quantifier = quantifier, .variant = variant});
  quantifier->join->variants |= UINT32_C(1) << variant;
}

static void emit_answer_name(gh_emitter *self, const gh_join_plan *join, gh_variant variant) {
  gh_put(self, "%sanswer%" PRIu32, gh_variant_prefix(variant), join->number);
}

static void emit_state_and_values(gh_emitter *self, const gh_join_plan *join) {
  gh_put(self, "%s, (const uint64_t[]){", self->state);
  GH_EACH (local, join->outside)
    gh_put(self, "(uint64_t)%s, ", gh_term_of(self, *local));
  gh_put(self, "}");
}

gh_scope gh_open_join(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                      gh_variant variant) {
  const gh_join_plan *join = quantifier->join;
  gh_variant answering = GH_MIN(variant, GH_PLAIN);
  want_answer(self, quantifier, GH_PLAIN);
  want_answer(self, quantifier, answering);
  gh_line(self, "gh_answer %s_found = {0}; uint64_t %s_spent = 0;", result, result);
  gh_line(self, "if (run->indexing.indexed & gh_join_bit(%" PRIu32 ")) %s_found = %s(",
          join->number, result, variant > GH_PLAIN ? "gh_watch_answer(&run->watch, " : "(");
  emit_answer_name(self, join, answering);
  gh_put(self, "(run, ");
  emit_state_and_values(self, join);
  gh_put(self, ")));");
  gh_line(self, "if (%s_found.known) %s = %s_found.value; else {", result, result, result);
  return gh_enter_scope(self);
}

/* The turn that decides a loop is not counted with the rest: that slows the loop by a third. */
void gh_close_join(gh_emitter *self, const gh_expression *quantifier, gh_term result,
                   gh_scope scope) {
  gh_line(self, "if (%s_spent > GH_SHORT_SEARCH) ", result);
  gh_put(self, "run->indexing.charge(run, (gh_search){&join%" PRIu32 ", ",
         quantifier->join->number);
  emit_state_and_values(self, quantifier->join);
  gh_put(self, "}, %s_spent + 1);", result);
  gh_leave_scope(self, scope, "}");
}

static void open_body(gh_emitter *self, const gh_join_plan *join) {
  gh_put(self, " {");
  gh_open_function(self);
  GH_EACH (local, join->outside) {
    gh_type type = (*local)->type;
    gh_term value = GH_TEXT(self, "(%s)values[%td]", gh_c_type(type), local - join->outside.items);
    gh_bind(self, *local, gh_declare(self, type, (*local)->name, value));
  }
}

static void open_side(gh_emitter *self, const gh_join_plan *join, const char *name) {
  gh_put(self,
         "\n%s bool %s%" PRIu32
         "(gh_evaluation *run, gh_state *s0, const uint64_t *values, gh_hashing *work)",
         gh_qualifiers(GH_PLAIN), name, join->number);
  open_body(self, join);
}

static void take_step(gh_emitter *self, const gh_step *step, gh_label *irrelevant) {
  for (size_t depth = 0; depth < step->old_depth; depth++)
    self->state = GH_TEXT(self, "%s->old", self->state);
  gh_term value = gh_emit_value(self, step->expression, GH_PLAIN);
  self->state = "s0";
  if (step->kind == GH_STEP_BIND)
    gh_bind(self, step->local, value);
  else if (step->kind == GH_STEP_TRUE || step->kind == GH_STEP_FALSE)
    gh_jump_if(self, value, step->kind == GH_STEP_FALSE, irrelevant);
  else if (step->kind != GH_STEP_EVALUATE)
    gh_line(self, "hash = gh_hash_in(hash, %s);", value);
}

/* Takes the steps that need no more than what is `given`. Returns where they jump if the body does
 * not matter. */
static gh_label take_steps(gh_emitter *self, const gh_join_plan *join, uint32_t given) {
  gh_step_kind other_side = given & GH_NEEDS_VARIABLE ? GH_STEP_OUTER_SIDE : GH_STEP_INNER_SIDE;
  gh_label irrelevant = {0};
  gh_line(self, "uint64_t hash = 0;");
  GH_EACH (step, join->steps)
    if (!(step->needs & ~given) && step->kind != other_side)
      take_step(self, step, &irrelevant);
  return irrelevant;
}

static void emit_fill(gh_emitter *self, const gh_expression *quantifier) {
  const gh_join_plan *join = quantifier->join;
  open_side(self, join, "fill");
  gh_scope loop = gh_open_loop(self, quantifier, GH_PLAIN);
  gh_line(self, "if (work->turns_left-- == 0) return false;");
  gh_term variable = gh_term_of(self, quantifier->local);
  gh_label irrelevant = take_steps(self, join, join->inputs | GH_NEEDS_VARIABLE);
  gh_line(self, "run->indexing.add(work->index, hash, %s);", variable);
  gh_place_label(self, irrelevant);
  gh_close_loop(self, loop);
  gh_line(self, "return true;\n}\n");
}

static void emit_probe(gh_emitter *self, const gh_join_plan *join) {
  open_side(self, join, "probe");
  gh_label irrelevant = take_steps(self, join, ~GH_NEEDS_VARIABLE);
  gh_line(self, "work->hash = hash; return true;");
  gh_place_label(self, irrelevant);
  gh_line(self, "return false;\n}\n");
}

static void emit_sides(gh_emitter *self, const gh_expression *quantifier) {
  uint32_t n = quantifier->join->number;
  emit_fill(self, quantifier);
  emit_probe(self, quantifier->join);
  gh_put(self, "\nstatic const gh_join join%u = {%u, %#x, fill%u, probe%u};\n", n, n,
         quantifier->join->inputs, n, n);
}

static void emit_answer_signature(gh_emitter *self, const gh_join_plan *join, gh_variant variant) {
  gh_put(self, "%s gh_answer ", gh_qualifiers(variant));
  emit_answer_name(self, join, variant);
  gh_put(self, "(gh_evaluation *run, gh_state *s0, const uint64_t *values)");
}

void gh_declare_join(gh_emitter *self, gh_wanted wanted) {
  gh_put(self, "static const gh_join join%" PRIu32 ";\n", wanted.quantifier->join->number);
  emit_answer_signature(self, wanted.quantifier->join, wanted.variant);
}

void gh_define_join(gh_emitter *self, gh_wanted wanted) {
  const gh_join_plan *join = wanted.quantifier->join;
  if (wanted.variant == GH_PLAIN)
    emit_sides(self, wanted.quantifier);
  emit_answer_signature(self, join, wanted.variant);
  open_body(self, join);
  gh_line(self,
          "gh_candidates candidates = run->indexing.find(run, (gh_search){&join%" PRIu32
          ", s0, values});",
          join->number);
  gh_line(self, "return gh_answer_from(&candidates, %s);\n}\n",
          gh_emit_candidate_loop(self, wanted.quantifier, wanted.variant));
}
