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
  gh_put(self, "%sanswer%" PRIu32, variant == GH_EXPLAINING ? "explain_" : "", join->number);
}

static void emit_state_and_values(gh_emitter *self, const gh_join_plan *join) {
  gh_put(self, "s%zu, (const uint64_t[]){", self->old_depth);
  GH_EACH (local, join->outside) {
    gh_put(self, "(uint64_t)");
    gh_emit_local(self, *local);
    gh_put(self, ", ");
  }
  gh_put(self, "}");
}

void gh_open_join(gh_emitter *self, const gh_expression *quantifier, size_t result,
                  gh_variant variant) {
  const gh_join_plan *join = quantifier->join;
  gh_variant answering = variant == GH_EXPLAINING ? variant : GH_PLAIN;
  want_answer(self, quantifier, GH_PLAIN);
  want_answer(self, quantifier, answering);
  gh_put(self, "gh_answer found%zu = {0}; uint64_t spent%zu = 0;", result, result);
  gh_new_line(self);
  gh_put(self, "if (run->indexing.indexed & gh_join_bit(%" PRIu32 ")) found%zu = %s(", join->number,
         result, variant >= GH_OBLIGED ? "gh_watch_answer(&run->watch, " : "(");
  emit_answer_name(self, join, answering);
  gh_put(self, "(run, ");
  emit_state_and_values(self, join);
  gh_put(self, ")));");
  gh_new_line(self);
  gh_put(self, "if (found%zu.known) t%zu = found%zu.value; else {", result, result, result);
  gh_new_line(self);
}

/* The turn that decides a loop is not in `spent`: counting it there slows the loop by a third. */
void gh_close_join(gh_emitter *self, const gh_expression *quantifier, size_t result) {
  gh_put(self, "if (spent%zu > GH_SHORT_SEARCH) ", result);
  gh_put(self, "run->indexing.charge(run, (gh_search){&join%" PRIu32 ", ",
         quantifier->join->number);
  emit_state_and_values(self, quantifier->join);
  gh_put(self, "}, spent%zu + 1); }", result);
  gh_new_line(self);
}

static void open_body(gh_emitter *self, const gh_join_plan *join) {
  gh_put(self, " {");
  GH_EACH (local, join->outside) {
    const char *type = gh_c_type((*local)->type);
    gh_put(self, " %sconst ", type);
    gh_emit_local(self, *local);
    gh_put(self, " = (%s)values[%td];", type, local - join->outside.items);
  }
  gh_new_line(self);
}

static void open_side(gh_emitter *self, const gh_join_plan *join, const char *name) {
  gh_put(self,
         "\nstatic bool %s%" PRIu32
         "(gh_evaluation *run, gh_state *s0, const uint64_t *values, gh_hashing *work)",
         name, join->number);
  open_body(self, join);
}

static void emit_step_value(gh_emitter *self, const gh_step *step) {
  gh_put(self, "({ ");
  for (; self->old_depth < step->old_depth; self->old_depth++)
    gh_put(self, "gh_state *s%zu = s%zu->old; ", self->old_depth + 1, self->old_depth);
  gh_emit_expression(self, step->expression, GH_PLAIN);
  gh_put(self, "; })");
  self->old_depth = 0;
}

/* What follows a step is in a block of its own, as a parameter can be bound more than once. */
static void open_step(gh_emitter *self, const gh_step *step) {
  static const char *const openings[] = {
      [GH_STEP_BIND] = " = (",
      [GH_STEP_EVALUATE] = "(void)(",
      [GH_STEP_TRUE] = "if (",
      [GH_STEP_FALSE] = "if (!",
      [GH_STEP_INNER_SIDE] = "hash = gh_hash_in(hash, ",
      [GH_STEP_OUTER_SIDE] = "hash = gh_hash_in(hash, ",
  };
  if (step->kind == GH_STEP_BIND) {
    gh_put(self, "%sconst ", gh_c_type(step->local->type));
    gh_emit_local(self, step->local);
  }
  gh_put(self, "%s", openings[step->kind]);
  emit_step_value(self, step);
  gh_put(self, ")%s {", step->kind == GH_STEP_TRUE || step->kind == GH_STEP_FALSE ? "" : ";");
  gh_new_line(self);
}

/* Takes the steps that need no more than what is `given`. Returns how many blocks are left open. */
static size_t open_steps(gh_emitter *self, const gh_join_plan *join, uint32_t given) {
  gh_step_kind other_side = given & GH_NEEDS_VARIABLE ? GH_STEP_OUTER_SIDE : GH_STEP_INNER_SIDE;
  size_t blocks = 0;
  gh_put(self, "uint64_t hash = 0; ");
  GH_EACH (step, join->steps) {
    if (step->needs & ~given || step->kind == other_side)
      continue;
    open_step(self, step);
    blocks++;
  }
  return blocks;
}

static void close_side(gh_emitter *self, size_t blocks, const char *result) {
  for (; blocks > 0; blocks--)
    gh_put(self, "}");
  gh_put(self, "\n  return %s;\n}\n", result);
}

static void emit_fill(gh_emitter *self, const gh_expression *quantifier) {
  const gh_join_plan *join = quantifier->join;
  open_side(self, join, "fill");
  gh_open_loop(self, quantifier, GH_PLAIN);
  gh_put(self, " if (work->turns_left-- == 0) return false;");
  gh_new_line(self);
  size_t blocks = open_steps(self, join, join->inputs | GH_NEEDS_VARIABLE);
  gh_put(self, "run->indexing.add(work->index, hash, ");
  gh_emit_local(self, quantifier->local);
  gh_put(self, "); ");
  close_side(self, blocks + 1, "true");
}

static void emit_probe(gh_emitter *self, const gh_join_plan *join) {
  open_side(self, join, "probe");
  size_t blocks = open_steps(self, join, ~GH_NEEDS_VARIABLE);
  gh_put(self, "work->hash = hash; return true; ");
  close_side(self, blocks, "false");
}

static void emit_sides(gh_emitter *self, const gh_expression *quantifier) {
  uint32_t n = quantifier->join->number;
  emit_fill(self, quantifier);
  emit_probe(self, quantifier->join);
  gh_put(self, "\nstatic const gh_join join%u = {%u, %#x, fill%u, probe%u};\n", n, n,
         quantifier->join->inputs, n, n);
}

static void emit_answer_signature(gh_emitter *self, const gh_join_plan *join, gh_variant variant) {
  gh_put(self, "static __attribute__((noinline)) gh_answer ");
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
  gh_put(self,
         "gh_candidates candidates = run->indexing.find(run, (gh_search){&join%" PRIu32
         ", s0, values});",
         join->number);
  gh_new_line(self);
  size_t result = gh_emit_candidate_loop(self, wanted.quantifier, wanted.variant);
  gh_put(self, "return gh_answer_from(&candidates, t%zu);\n}\n", result);
}
