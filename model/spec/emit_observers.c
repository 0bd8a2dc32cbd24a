/* The functions of a spec through which a report reads the concrete heap. */
#include "emitter.h"

/* A letter for the type of the result, and then one for each parameter. */
static const struct {
  const char *name;
  const char *types;
} lenses[GH_LENS_COUNT] = {
    [GH_LENS_ROOT] = {"root", "ai"},
    [GH_LENS_FIELD] = {"field", "aai"},
    [GH_LENS_FIELD_COUNT] = {"fieldCount", "ia"},
    [GH_LENS_COLOR] = {"color", "ca"},
    [GH_LENS_FORWARDEE] = {"forwardee", "aa"},
    [GH_LENS_REMEMBERED] = {"remembered", "ba"},
    [GH_LENS_MARKING] = {"marking", "b"},
};

/* NULL unless the spec has one of that name and those types, which needs only the present state. */
static gh_declaration *function_for(const gh_program *program, gh_lens lens) {
  const char *letter = lenses[lens].types;
  gh_declaration *found;
  HASH_FIND_STR(program->symbols, lenses[lens].name, found);
  found = found && found->definition ? found->definition : found;
  if (!found || found->sort > GH_SORT_OBSERVER || found->undefined_observer || found->old_uses ||
      *gh_type_names[found->type] != *letter++)
    return NULL;
  const gh_local *parameter = found->parameters;
  for (; parameter && *gh_type_names[parameter->type] == *letter; letter++)
    parameter = parameter->next;
  return parameter || *letter ? NULL : found;
}

void gh_want_observers(gh_emitter *self) {
  const gh_program *program = self->program;
  for (gh_lens lens = 0; lens < GH_LENS_COUNT; lens++)
    if (function_for(program, lens))
      gh_want_function(self, function_for(program, lens), GH_UNHURRIED);
}

void gh_define_observers(gh_emitter *self) {
  const gh_program *program = self->program;
  static const char *const operands[] = {"", ", first", ", first, second"};
  for (gh_lens lens = 0; lens < GH_LENS_COUNT; lens++)
    if (function_for(program, lens))
      gh_put(self,
             "\nstatic uint64_t observe%d(gh_evaluation *run, gh_state *s0, uint64_t first,"
             " uint64_t second) {\n  return %s(run, s0%s);\n}\n",
             lens, gh_function_name(self, function_for(program, lens), GH_UNHURRIED),
             operands[strlen(lenses[lens].types) - 1]);
}

void gh_list_observers(gh_emitter *self) {
  for (gh_lens lens = 0; lens < GH_LENS_COUNT; lens++) {
    const gh_declaration *function = function_for(self->program, lens);
    if (function)
      gh_put(self, ",\n  .observers[%d] = {observe%d, %#x}", lens, lens, function->uses);
  }
}
