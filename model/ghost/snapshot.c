#include "snapshot.h"

#include "../support/tables.h"
#include "graph.h"
#include "region.h"

#include <ghostheap/compiled.h>

#include <stdlib.h>
#include <string.h>

#define PIECE ((size_t)32 << 10)

static void copy_survey(gh_survey *to, const gh_survey *from) {
  gh_region_assign(&to->index, &from->index);
  GH_ASSIGN(to->objects, from->objects);
  GH_ASSIGN(to->words, from->words);
  to->root_count = from->root_count;
  to->phase = from->phase;
}

/* Much of a large heap has never been written, and its copy need not be either. */
static void copy_what_differs(unsigned char *to, const unsigned char *from, size_t size) {
  for (size_t offset = 0; offset < size; offset += PIECE) {
    size_t length = GH_MIN(size - offset, PIECE);
    if (size <= PIECE || memcmp(to + offset, from + offset, length) != 0)
      memcpy(to + offset, from + offset, length);
  }
}

static void copy_memories(gh_snapshot *snapshot, const gh_state *from) {
  size_t total = 1;
  for (size_t i = 0; i < from->memory_count; i++)
    total += from->memories[i].size;
  if (total > snapshot->capacity) {
    free(snapshot->bytes);
    snapshot->bytes = gh_allocate_table(snapshot->capacity = total, 1);
  }
  unsigned char *next = snapshot->bytes;
  for (size_t i = 0; i < from->memory_count; i++) {
    gh_memory *copy = &snapshot->state.memories[i];
    *copy = from->memories[i];
    copy_what_differs(next, copy->bytes, copy->size);
    copy->bytes = next;
    next += copy->size;
  }
  snapshot->state.memory_count = from->memory_count;
}

void gh_snapshot_take(gh_snapshot *snapshot, const gh_state *state, uint32_t uses) {
  gh_state *copy = &snapshot->state;
  if (uses & GH_USES_GRAPH)
    gh_graph_assign(&copy->graph, &state->graph);
  if (uses & GH_USES_TO_ABS)
    gh_region_assign(&copy->to_abs, &state->to_abs);
  if (uses & GH_USES_R2)
    gh_region_assign(&copy->r2, &state->r2);
  if (uses & GH_USES_SURVEY)
    copy_survey(&copy->survey, &state->survey);
  if (uses & GH_USES_MEMORY)
    copy_memories(snapshot, state);
  copy->tracing = state->tracing;
  copy->cycle = state->cycle;
  copy->relocation = state->relocation;
  copy->interruptions = state->interruptions;
  copy->old = copy;
}

void gh_state_free(gh_state *state) {
  gh_graph_free(&state->graph);
  gh_region_free(&state->to_abs);
  gh_region_free(&state->r2);
  gh_region_free(&state->survey.index);
  free(state->survey.objects.items);
  free(state->survey.words.items);
}

void gh_snapshot_free(gh_snapshot *snapshot) {
  gh_state_free(&snapshot->state);
  free(snapshot->bytes);
  *snapshot = (gh_snapshot){0};
}
