/* The one pass that evaluates a group of clauses. It says only whether they all hold. */
#include "emitter.h"

#include <stdlib.h>

/* A member's `forall`, and the bindings that are in force there. */
typedef struct sweep {
  const gh_expression *quantifier;
  size_t first_binding;
  size_t end_binding;
} sweep;

static void take_in_arguments(gh_emitter *self, const gh_expression *call) {
  gh_term terms[GH_MAX_SPEC_PARAMETERS];
  size_t count = 0;
  for (const gh_expression *argument = call->first; argument; argument = argument->next)
    terms[count++] = gh_emit_value(self, argument, GH_PLAIN);
  gh_bind_parameters(self, call->declaration, terms);
}

/* Evaluates all that comes before the `forall`. */
static sweep approach(gh_emitter *self, const gh_expression *truth, gh_label *fails) {
  size_t first_binding = self->bindings.count;
  for (; truth->form != GH_FORM_FORALL; truth = gh_last_conjunct(truth)) {
    if (truth->form == GH_FORM_CALL)
      take_in_arguments(self, truth);
    else if (truth->form == GH_FORM_LET)
      gh_bind(self, truth->local, gh_emit_value(self, truth->first, GH_PLAIN));
    else
      for (const gh_expression *operand = truth->first; operand->next; operand = operand->next)
        gh_emit_test(self, operand, GH_PLAIN, true, fails);
  }
  return (sweep){truth, first_binding, self->bindings.count};
}

static void return_to(gh_emitter *self, sweep member) {
  for (size_t i = member.first_binding; i < member.end_binding; i++)
    gh_bind(self, self->bindings.items[i].local, self->bindings.items[i].term);
}

void gh_emit_group(gh_emitter *self, uint32_t group) {
  GH_VECTOR(sweep) members = {0};
  gh_label fails = {0};
  gh_put(self, "\n%s gh_outcome group%u(gh_evaluation *run, gh_state *s0) {",
         gh_qualifiers(GH_PLAIN), group);
  gh_open_function(self);
  GH_EACH (clause, self->program->declarations)
    if ((*clause)->group == group)
      GH_PUSH(members, approach(self, (*clause)->body, &fails));
  gh_scope loop = {0};
  gh_term object = NULL;
  GH_EACH (member, members) {
    return_to(self, *member);
    if (!object) {
      loop = gh_open_loop(self, member->quantifier, GH_PLAIN);
      object = gh_term_of(self, member->quantifier->local);
    }
    gh_bind(self, member->quantifier->local, object);
    gh_emit_test(self, member->quantifier->first->next, GH_PLAIN, true, &fails);
  }
  gh_close_loop(self, loop);
  gh_line(self, "return GH_CLAUSE_TRUE;");
  gh_place_label(self, fails);
  gh_line(self, "return GH_CLAUSE_FALSE;\n}\n");
  free(members.items);
}
