/* Finds the invariants that are due together and end in a `forall` over the same region. One pass
 * evaluates them all, and decodes each object once. */
#include "program.h"

const gh_expression *gh_last_conjunct(const gh_expression *truth) {
  if (truth->form == GH_FORM_CALL)
    return truth->declaration->body;
  if (truth->form != GH_FORM_AND && truth->form != GH_FORM_LET)
    return NULL;
  const gh_expression *last = truth->first;
  while (last->next)
    last = last->next;
  return last;
}

static const gh_expression *argument_for(const gh_expression *call, const gh_expression *use) {
  const gh_expression *argument = call->first;
  for (const gh_local *local = call->declaration->parameters; local; local = local->next) {
    if (use->form == GH_FORM_LOCAL && use->local == local)
      return argument;
    argument = argument->next;
  }
  return use;
}

/* What its last conjunct ranges over, if that is a region. */
static const gh_expression *swept_by(const gh_expression *truth) {
  if (truth->form == GH_FORM_FORALL)
    return truth->first->builtin->shape == GH_DOMAIN_REGION ? truth->first->first : NULL;
  const gh_expression *last = gh_last_conjunct(truth);
  const gh_expression *region = last ? swept_by(last) : NULL;
  return region && truth->form == GH_FORM_CALL ? argument_for(truth, region) : region;
}

static bool is_always_in_phase(const gh_declaration *clause) {
  const gh_expression *guard = clause->guard;
  return !guard || (guard->form == GH_FORM_BUILTIN && strcmp(guard->builtin->code, "true") == 0);
}

/* The code of the region that a clause sweeps, or NULL if it has to be evaluated alone. */
static const char *region_of(const gh_declaration *clause) {
  if (clause->sort != GH_SORT_CLAUSE || clause->clause_kind != GH_INVARIANT ||
      clause->undefined_observer || clause->checkpoints || clause->old_uses || clause->has_joins ||
      clause->uses & GH_USES_UNWATCHED || !is_always_in_phase(clause))
    return NULL;
  const gh_expression *region = swept_by(clause->body);
  return region && region->form == GH_FORM_BUILTIN && !region->first ? region->builtin->code : NULL;
}

static bool go_together(const gh_declaration *first, const gh_declaration *other) {
  const char *region = region_of(other);
  return region && strcmp(region, region_of(first)) == 0 && first->events == other->events &&
         first->at_every_checkpoint == other->at_every_checkpoint;
}

void gh_plan_groups(gh_program *program) {
  GH_EACH (first, program->declarations) {
    if ((*first)->group || !region_of(*first) || program->group_count == GH_MAX_GROUPS)
      continue;
    gh_declaration **end = program->declarations.items + program->declarations.count;
    for (gh_declaration **other = first + 1; other < end; other++)
      if (go_together(*first, *other))
        (*first)->group = (*other)->group = program->group_count + 1;
    program->group_count += (*first)->group != 0;
  }
}
