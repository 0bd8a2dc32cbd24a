/* Matches the memory that a collector exports with what its spec declares. */
#include "internal.h"

#include <string.h>

static gh_memory *find_export(gh_state *state, const char *name) {
  for (size_t i = 0; i < state->memory_count; i++)
    if (strcmp(state->memories[i].name, name) == 0)
      return &state->memories[i];
  return NULL;
}

void gh_export_memory(gh_host *host, const char *name, const void *start, size_t bytes) {
  gh_checker *checker = gh_checker_of(host);
  gh_state *state = &checker->state;
  if (!checker->outside_operations)
    gh_report_broken(checker, "export_memory can only be called from open");
  else if (!name || !start)
    gh_report_broken(checker, "export_memory needs a name and an address");
  else if (find_export(state, name))
    gh_report_broken(checker, "'%s' is exported twice", name);
  else if (state->memory_count == GH_MAX_MEMORIES)
    gh_report_broken(checker, "it exports more than %d ranges and variables", GH_MAX_MEMORIES);
  else
    state->memories[state->memory_count++] = (gh_memory){(uintptr_t)start, bytes, start, name};
}

static bool bind_import(gh_checker *checker, size_t index) {
  gh_state *state = &checker->state;
  const gh_import *import = &checker->spec->memories[index];
  const gh_site *site = &checker->spec->sites[import->site];
  gh_memory *found = find_export(state, site->text);
  if (!found) {
    gh_guess guess = {.wrong = site->text};
    for (size_t i = 0; i < state->memory_count; i++)
      gh_guess_offer(&guess, state->memories[i].name);
    return gh_fail_at_site(&checker->log->error, site, "%s does not export '%s'%s",
                           checker->collector->name, site->text, gh_guess_hint(&guess));
  }
  if (import->is_variable && (found->size == 0 || found->size > sizeof(uint64_t)))
    return gh_fail_at_site(&checker->log->error, site,
                           "'%s' has %zu bytes, so it must be declared as a memory, not a var",
                           site->text, found->size);
  gh_memory bound = *found;
  *found = state->memories[index];
  state->memories[index] = bound;
  return true;
}

void gh_bind_exports(gh_checker *checker) {
  if (checker->options.depth == GH_DEPTH_GRAPH)
    return;
  for (size_t i = 0; i < checker->spec->memory_count && checker->log->status == GH_HELD; i++)
    if (!bind_import(checker, i))
      gh_stop(checker, GH_BROKEN);
}
