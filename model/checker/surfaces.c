/* The drift gate. A tracer or a rewriter that is missing shows only when what it should have
 * visited is the one way to an object, so that is what counts as exercising a surface. A weak field
 * cannot be the one way, and counts whenever its target lives. */
#include "operands.h"

#include "../ghost/liveness.h"

#include <string.h>

enum { MOST_NODES = 1024 }; /* a larger graph is not worth the pass */

static void add(uint32_t *masks, gh_surface_class surface, size_t which, bool exists) {
  masks[surface] |= (uint32_t)exists << which;
}

static bool holds_pointers(const gh_root_set *set) {
  bool found = strchr(set->layout, 'p');
  for (const char *const *frame = set->frames; frame && *frame; frame++)
    found |= strchr(*frame, 'p') != NULL;
  return found;
}

gh_surfaces gh_surfaces_left(const gh_collector *collector, const gh_surfaces *exercised) {
  uint32_t declared[GH_SURFACE_CLASS_COUNT] = {[GH_SURFACE_REGISTERS] = 1};
  for (size_t i = 0; i < collector->root_sets.count; i++)
    add(declared, GH_SURFACE_ROOT_SET, i, holds_pointers(&collector->root_sets.items[i]));
  for (size_t i = 0; i < collector->edges.count; i++)
    add(declared, GH_SURFACE_EDGE, i, true);
  for (size_t i = 0; i < collector->kinds.count; i++) {
    const gh_kind *kind = &collector->kinds.items[i];
    bool has_fields = strchr(kind->head, 'p');
    bool has_elements = kind->max_length > 0 && strchr(kind->element, 'p');
    add(declared, GH_SURFACE_FIELDS, i, has_fields);
    add(declared, GH_SURFACE_ELEMENTS, i, has_elements);
    add(declared, GH_SURFACE_LEAF, i, !has_fields && !has_elements);
    add(declared, GH_SURFACE_KEYS, i, kind->keyed);
    add(declared, GH_SURFACE_VALUES, i, kind->keyed);
  }
  gh_surfaces left;
  for (size_t i = 0; i < GH_SURFACE_CLASS_COUNT; i++) {
    left.survived[i] = declared[i] & ~exercised->survived[i];
    left.moved[i] = collector->traits & GH_NON_MOVING ? 0 : declared[i] & ~exercised->moved[i];
  }
  return left;
}

static void hold(gh_checker *checker, gh_holding holding) {
  if (holding.node == GH_NO_ABS || !(record_of(checker, holding.node)->flags & GH_NODE_MUST_LIVE))
    return;
  holding.address = gh_region_locate(&checker->state.to_abs, holding.node);
  checker->gate.references.items[holding.node] += !holding.is_weak;
  GH_PUSH(checker->gate.holdings, holding);
}

static void note_roots(gh_checker *checker) {
  gh_slot slot = 0;
  for (; slot < checker->options.register_count; slot++)
    hold(checker, (gh_holding){GH_SURFACE_REGISTERS, 0, root(checker, slot).node});
  for (uint32_t set = 0; set < checker->collector->root_sets.count; set++)
    for (uint32_t i = 0; i < checker->collector->root_sets.items[set].capacity; i++)
      hold(checker, (gh_holding){GH_SURFACE_ROOT_SET, set, root(checker, slot++).node});
}

static void note_fields(gh_checker *checker, gh_node holder) {
  static const gh_surface_class surfaces[] = {[GH_ROLE_POINTER] = GH_SURFACE_FIELDS,
                                              [GH_ROLE_EDGE] = GH_SURFACE_EDGE,
                                              [GH_ROLE_WEAK_EDGE] = GH_SURFACE_EDGE,
                                              [GH_ROLE_KEY] = GH_SURFACE_KEYS,
                                              [GH_ROLE_VALUE] = GH_SURFACE_VALUES};
  const gh_node_record *record = record_of(checker, holder);
  const gh_value *fields = gh_graph_fields(&checker->state.graph, holder);
  hold(checker, (gh_holding){GH_SURFACE_LEAF, record->kind, holder, .is_weak = true});
  for (const gh_value *field = fields; field < fields + record->field_count; field++) {
    bool is_element = field->role == GH_ROLE_POINTER &&
                      field >= fields + checker->builder.field_counts[record->kind].head;
    gh_surface_class surface = is_element ? GH_SURFACE_ELEMENTS : surfaces[field->role];
    bool is_weak = gh_is_weak(field, record->weak_at_times);
    bool is_by_nature = gh_is_weak(field, checker->collector->kinds.items[record->kind].weakness);
    if (field->node != holder && (!is_weak || is_by_nature))
      hold(checker, (gh_holding){surface, surface == GH_SURFACE_EDGE ? field->detail : record->kind,
                                 field->node, is_weak});
  }
}

static bool is_any_left(const gh_checker *checker) {
  static const gh_surfaces none;
  gh_surfaces left = gh_surfaces_left(checker->collector, &checker->log->tally.surfaces);
  return memcmp(&left, &none, sizeof none) != 0;
}

void gh_note_holdings(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  gh_gate *gate = &checker->gate;
  gate->holdings.count = 0;
  if (!gh_is_checked(checker) || checker->pace.deferring || graph->nodes.count > MOST_NODES ||
      !is_any_left(checker))
    return;
  GH_RESERVE(gate->references, graph->nodes.count);
  memset(gate->references.items, 0, graph->nodes.count * sizeof *gate->references.items);
  gh_mark_live(graph, GH_NODE_MUST_LIVE);
  note_roots(checker);
  for (gh_node node = 1; node < graph->nodes.count; node++)
    if (record_of(checker, node)->flags & GH_NODE_MUST_LIVE)
      note_fields(checker, node);
}

void gh_credit_surfaces(gh_checker *checker, bool collected) {
  gh_surfaces *exercised = &checker->log->tally.surfaces;
  GH_EACH (holding, checker->gate.holdings) {
    uintptr_t address = gh_region_locate(&checker->state.to_abs, holding->node);
    bool counts = gh_is_going(checker) && address != 0 &&
                  (holding->is_weak || checker->gate.references.items[holding->node] == 1);
    add(exercised->survived, holding->surface, holding->which, counts && collected);
    add(exercised->moved, holding->surface, holding->which, counts && address != holding->address);
  }
}
