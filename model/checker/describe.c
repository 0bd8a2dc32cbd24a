/* Values, fields and paths of the ghost state, in the words of a trace. */
#include "internal.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PATH_ENDS = 6 };

static const gh_block *freed_block_around(const gh_checker *checker, uintptr_t address) {
  const gh_block *block = gh_block_around(&checker->allocator, address);
  return block && block->state == GH_BLOCK_FREED ? block : NULL;
}

gh_node gh_node_at(const gh_checker *checker, uintptr_t address) {
  const gh_region *regions[] = {&checker->state.r2, &checker->state.to_abs, &checker->placed};
  for (size_t i = 0; i < GH_COUNT_OF(regions); i++)
    if (gh_region_get(regions[i], address) != GH_NO_ABS)
      return gh_region_get(regions[i], address);
  const gh_block *block = freed_block_around(checker, address);
  return block ? block->owner : GH_NO_ABS;
}

static void print_whereabouts(FILE *out, const gh_state *state, uintptr_t address) {
  for (size_t i = 0; i < state->memory_count; i++) {
    const gh_memory *memory = &state->memories[i];
    if (address - memory->start < memory->size) {
      fprintf(out, " (%s + %" PRIuPTR ")", memory->name, address - memory->start);
      return;
    }
  }
}

static void print_address(FILE *out, const gh_checker *checker, uintptr_t address) {
  if (address == 0) {
    fputs("nil", out);
    return;
  }
  gh_node node = gh_node_at(checker, address);
  if (node != GH_NO_ABS)
    fprintf(out, "#%" PRIu32 " at ", node);
  fprintf(out, "%#" PRIxPTR, address);
  if (freed_block_around(checker, address))
    fputs(", which has been freed", out);
  else
    print_whereabouts(out, &checker->state, address);
}

static void print_integer(FILE *out, int64_t value) {
  if (value > UINT32_MAX || value < INT32_MIN)
    fprintf(out, "%#" PRIx64, (uint64_t)value);
  else
    fprintf(out, "%" PRId64, value);
}

void gh_print_value(FILE *out, const gh_checker *checker, gh_type type, uint64_t value) {
  static const char *const colors[] = {"WHITE", "GRAY", "BLACK"};
  if (type == GH_TYPE_BOOL)
    fputs(value ? "true" : "false", out);
  else if (type == GH_TYPE_ADDR)
    print_address(out, checker, value);
  else if (type == GH_TYPE_NODE && value == GH_NO_ABS)
    fputs("no object", out);
  else if (type == GH_TYPE_NODE)
    fprintf(out, "#%" PRIu64 "%s", value,
            gh_is_held(&checker->state.graph, (gh_node)value) ? "" : " (freed)");
  else if (type == GH_TYPE_MEMORY)
    fputs(checker->state.memories[value].name, out);
  else if (type == GH_TYPE_COLOR && value < GH_COUNT_OF(colors))
    fputs(colors[value], out);
  else
    print_integer(out, (int64_t)value);
}

void gh_print_field(FILE *out, const gh_checker *checker, gh_node node, uint64_t field) {
  const gh_graph *graph = &checker->state.graph;
  bool exists = node < graph->nodes.count && field < graph->nodes.items[node].field_count;
  const gh_value *value = exists ? &gh_graph_fields(graph, node)[field] : &(const gh_value){0};
  if (value->role == GH_ROLE_EDGE || value->role == GH_ROLE_WEAK_EDGE)
    fprintf(out, ".%s", checker->collector->edges.items[value->detail].name);
  else if (value->role == GH_ROLE_KEY)
    fputs(".(a key)", out);
  else if (value->role == GH_ROLE_VALUE)
    fprintf(out, "[#%" PRIu32 "]", value[-1].node);
  else
    fprintf(out, ".%" PRIu64, field);
}

/* How a node was first reached: through a field of `holder` or, without one, from a root. */
typedef struct arrival {
  bool reached;
  gh_node holder;
  uint32_t index;
} arrival;

static void arrive(arrival *arrivals, gh_nodes *queue, gh_node node, arrival how) {
  if (node == GH_NO_ABS || arrivals[node].reached)
    return;
  arrivals[node] = how;
  GH_PUSH(*queue, node);
}

static arrival *search_breadth_first(const gh_graph *graph) {
  arrival *arrivals = gh_allocate(graph->nodes.count, sizeof *arrivals);
  gh_nodes queue = {0};
  for (uint32_t slot = 0; slot < graph->roots.count; slot++)
    arrive(arrivals, &queue, graph->roots.items[slot].node, (arrival){true, GH_NO_ABS, slot});
  for (size_t i = 0; i < queue.count; i++) {
    gh_node holder = queue.items[i];
    const gh_value *fields = gh_graph_fields(graph, holder);
    for (uint32_t field = 0; field < graph->nodes.items[holder].field_count; field++)
      arrive(arrivals, &queue, fields[field].node, (arrival){true, holder, field});
  }
  free(queue.items);
  return arrivals;
}

static void print_arrival(FILE *out, const gh_checker *checker, arrival how) {
  if (how.holder == GH_NO_ABS) {
    gh_print_slot(out, checker->collector, checker->options.register_count, how.index);
  } else {
    fprintf(out, " -> #%" PRIu32, how.holder);
    gh_print_field(out, checker, how.holder, how.index);
  }
}

void gh_print_path(FILE *out, const gh_checker *checker, gh_node goal) {
  arrival *arrivals = search_breadth_first(&checker->state.graph);
  gh_nodes backwards = {0};
  for (gh_node node = goal; arrivals[node].reached; node = arrivals[node].holder)
    GH_PUSH(backwards, node);
  for (size_t i = backwards.count; i-- > 0;) {
    if (i < PATH_ENDS || backwards.count - i <= PATH_ENDS)
      print_arrival(out, checker, arrivals[backwards.items[i]]);
    else if (i == PATH_ENDS)
      fprintf(out, " -> (%zu more)", backwards.count - (size_t)2 * PATH_ENDS);
  }
  fprintf(out, backwards.count ? " -> #%" PRIu32 : "no root leads to #%" PRIu32, goal);
  free(backwards.items);
  free(arrivals);
}
