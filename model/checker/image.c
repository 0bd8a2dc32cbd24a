/* Nodes are named in the order of their addresses. A collector that keeps identities has them in
 * its memory, so its nodes keep their names, and the lowest that is free is the next to be used. */
#include "image.h"

#include "../ghost/liveness.h"
#include "../ghost/region.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(gh_value) % sizeof(gh_piece) == 0, "roots and fields are compared in place");

enum {
  MARKS = GH_NODE_MUST_LIVE | GH_NODE_MAY_LIVE | GH_NODE_REFERENCED | GH_NODE_MUST_KEEP |
          GH_NODE_HELD_BACK,
};
enum { TO_ABS, R2, PLACED };

/* One list of the extras serves to measure, to pack and to unpack them. */
typedef struct courier {
  const gh_image *image;
  enum { MEASURES, PACKS, UNPACKS } errand;
  size_t offset;
} courier;

/* It takes up `room` bytes, however many are in use. */
static void carry_bytes(courier *self, void *live, size_t bytes, size_t room) {
  if (self->errand == PACKS)
    gh_copy_items(self->image->extras + self->offset, live, bytes, 1);
  else if (self->errand == UNPACKS)
    gh_copy_items(live, self->image->extras + self->offset, bytes, 1);
  self->offset += room;
}

#define CARRY(self, value) carry_bytes(self, &(value), sizeof(value), sizeof(value))
#define CARRY_VECTOR(self, vector, most)                                                           \
  (GH_RESERVE(vector, most), CARRY(self, (vector).count),                                          \
   carry_bytes(self, (vector).items, (vector).count * sizeof *(vector).items,                      \
               (most) * sizeof *(vector).items))

static void carry_finalizers(courier *self, gh_checker *checker) {
  GH_EACH (deed, checker->deeds)
    deed->source = 0; /* it is of no more use */
  CARRY(self, checker->calm);
  CARRY_VECTOR(self, checker->state.graph.finalizable, self->image->node_capacity);
  CARRY_VECTOR(self, checker->deeds, self->image->node_capacity);
}

static size_t carry_extras(courier self, gh_checker *checker) {
  const gh_collector *collector = checker->collector;
  if (collector->traits & (GH_FALLIBLE | GH_HEEDS_URGING)) {
    CARRY(&self, checker->adversity.countdown);
    CARRY(&self, checker->adversity.persists);
    CARRY(&self, checker->adversity.urges);
  }
  if (collector->hazards.count > 0) {
    CARRY(&self, checker->hazard_depths);
    CARRY(&self, checker->state.relocation.hazards);
  }
  for (size_t set = 0; set < collector->root_sets.count; set++) {
    if (collector->root_sets.items[set].frames) {
      CARRY(&self, checker->builder.heights[set]);
      CARRY_VECTOR(&self, checker->builder.stacks[set], collector->root_sets.items[set].capacity);
    }
  }
  if (collector->attach_finalizer)
    carry_finalizers(&self, checker);
  return self.offset;
}

static void *take(unsigned char **next, size_t bytes) {
  *next += bytes;
  return *next - bytes;
}

/* There is room for as many freed nodes as held ones, and for those of one operation besides. */
void gh_image_init(gh_image *image, gh_checker *checker, size_t most_objects, size_t most_fields) {
  size_t nodes = 2 * most_objects + 1;
  size_t entries = 0;
  GH_EACH (kind, checker->collector->kinds)
    entries = kind->keyed ? nodes : entries;
  *image = (gh_image){.node_capacity = nodes,
                      .field_capacity =
                          nodes * (most_fields + checker->collector->edges.count + 2 * entries)};
  image->extra_bytes = carry_extras((courier){image, MEASURES}, checker);
  size_t root_bytes = checker->state.graph.roots.count * sizeof(gh_value);
  size_t node_bytes = nodes * sizeof(gh_saved_node);
  size_t field_bytes = image->field_capacity * sizeof(gh_value);
  size_t bytes = root_bytes + sizeof(gh_outline) + node_bytes + field_bytes + image->extra_bytes;
  image->count = (bytes + sizeof(gh_piece) - 1) / sizeof(gh_piece);
  image->pieces = gh_allocate(image->count, sizeof(gh_piece));
  unsigned char *next = (unsigned char *)image->pieces;
  image->roots = take(&next, root_bytes);
  image->outline = take(&next, sizeof(gh_outline));
  image->nodes = take(&next, node_bytes);
  image->fields = take(&next, field_bytes);
  image->extras = next;
  image->names = gh_allocate(2 * nodes + 1, sizeof(gh_node));
  image->order = gh_allocate(2 * nodes + 1, sizeof(gh_node));
}

void gh_image_free(gh_image *image) {
  free(image->pieces);
  free(image->names);
  free(image->order);
}

static bool keeps_identities(const gh_collector *collector) {
  return collector->peek_identity || collector->attach_finalizer ||
         collector->traits & GH_REPORTS_FREES;
}

/* Returns a flag that just the nodes that still matter have. */
static uint16_t mark_what_matters(gh_checker *checker) {
  gh_graph *graph = &checker->state.graph;
  bool sees_frees = gh_checker_sees_frees(checker);
  bool all_held = sees_frees;
  for (gh_node node = 1; node < graph->nodes.count; node++)
    all_held &= gh_is_held(graph, node);
  if (all_held)
    return GH_NODE_HELD;
  gh_mark_referenced(graph, sees_frees);
  return GH_NODE_REFERENCED;
}

/* A node with no address comes last. */
static uintptr_t rank_of(const gh_checker *checker, gh_node node) {
  uintptr_t address = gh_region_locate(&checker->state.to_abs, node);
  return (address ? address : gh_region_locate(&checker->placed, node)) - 1;
}

/* Returns the highest name. */
static gh_node name_nodes(gh_image *image, gh_checker *checker) {
  const gh_graph *graph = &checker->state.graph;
  bool renames = !keeps_identities(checker->collector);
  uint16_t matters = mark_what_matters(checker);
  gh_node *order = image->order;
  image->has_dropped_nodes = matters != GH_NODE_HELD;
  gh_node last = 0;
  for (gh_node node = 1; node < graph->nodes.count; node++) {
    order[node] = GH_NO_ABS;
    if (!(graph->nodes.items[node].flags & matters))
      continue;
    gh_node name = last = renames ? last + 1 : node;
    for (; renames && name > 1 && rank_of(checker, order[name - 1]) > rank_of(checker, node);
         name--)
      order[name] = order[name - 1];
    order[name] = node;
  }
  for (gh_node name = 1; name <= last; name++)
    image->names[order[name]] = name;
  image->names[GH_NO_ABS] = GH_NO_ABS;
  return last;
}

static void pack_values(const gh_image *image, gh_value *to, const gh_value *from, size_t count) {
  for (size_t i = 0; i < count; i++) {
    to[i] = from[i];
    to[i].node = image->names[from[i].node];
  }
}

static bool pack_node(gh_image *image, const gh_checker *checker, gh_node node) {
  const gh_state *state = &checker->state;
  const gh_node_record *record = &state->graph.nodes.items[node];
  uint32_t first = image->outline->field_count;
  if (first + record->field_count > image->field_capacity)
    return false;
  gh_saved_node *saved = &image->nodes[image->names[node] - 1];
  saved->record = *record;
  saved->record.first_field = first;
  saved->record.flags &= (uint16_t)~MARKS;
  saved->addresses[TO_ABS] = gh_region_locate(&state->to_abs, node);
  saved->addresses[R2] = gh_region_locate(&state->r2, node);
  saved->addresses[PLACED] = gh_region_locate(&checker->placed, node);
  pack_values(image, image->fields + first, gh_graph_fields(&state->graph, node),
              record->field_count);
  image->outline->field_count += record->field_count;
  return true;
}

static bool is_one_to_one(const gh_region *region, const gh_graph *graph) {
  size_t located = 0;
  for (gh_node node = 1; region->aliased && node < graph->nodes.count; node++)
    located += gh_region_locate(region, node) != 0;
  return !region->aliased || located == region->count;
}

bool gh_pack(gh_image *image, gh_checker *checker) {
  const gh_state *state = &checker->state;
  const gh_graph *graph = &state->graph;
  if (graph->nodes.count > 2 * image->node_capacity || !is_one_to_one(&state->to_abs, graph) ||
      !is_one_to_one(&state->r2, graph) || !is_one_to_one(&checker->placed, graph))
    return false;
  gh_node last = name_nodes(image, checker);
  if (last > image->node_capacity)
    return false;
  memset(image->pieces, 0, image->count * sizeof(gh_piece));
  image->outline->node_count = last;
  image->outline->tracing = state->tracing;
  pack_values(image, image->roots, graph->roots.items, graph->roots.count);
  for (gh_node name = 1; name <= last; name++)
    if (image->order[name] != GH_NO_ABS && !pack_node(image, checker, image->order[name]))
      return false;
  if (image->extra_bytes > 0)
    carry_extras((courier){image, PACKS}, checker);
  return true;
}

static bool has_addresses(const gh_region *region, const gh_image *image, size_t which) {
  size_t count = 0;
  uintptr_t difference = region->aliased;
  for (gh_node node = 1; node <= image->outline->node_count; node++) {
    uintptr_t address = image->nodes[node - 1].addresses[which];
    difference |= address ^ gh_region_locate(region, node);
    count += address != 0;
  }
  return difference == 0 && count == region->count;
}

static void unpack_region(gh_region *region, const gh_image *image, size_t which) {
  if (has_addresses(region, image, which))
    return;
  gh_region_clear(region);
  for (gh_node node = 1; node <= image->outline->node_count; node++)
    if (image->nodes[node - 1].addresses[which] != 0)
      gh_region_set(region, image->nodes[node - 1].addresses[which], node);
}

static void unpack_nodes(const gh_image *image, gh_builder *builder) {
  gh_graph *graph = builder->graph;
  GH_RESERVE(graph->nodes, image->node_capacity + 1);
  graph->nodes.count = image->outline->node_count + 1;
  builder->spare.count = 0;
  builder->lagging.count = 0;
  for (gh_node node = image->outline->node_count; node != GH_NO_ABS; node--) {
    const gh_node_record *record = &image->nodes[node - 1].record;
    graph->nodes.items[node] = *record;
    if (!(record->flags & GH_NODE_IN_USE))
      GH_PUSH(builder->spare, node);
    if (record->weak_at_times != record->weak_throughout)
      GH_PUSH(builder->lagging, node);
  }
}

void gh_unpack(const gh_image *image, gh_checker *checker) {
  gh_state *state = &checker->state;
  gh_graph *graph = &state->graph;
  unpack_nodes(image, &checker->builder);
  GH_RESERVE(graph->fields, image->field_capacity);
  graph->fields.count = image->outline->field_count;
  gh_copy_items(graph->fields.items, image->fields, graph->fields.count, sizeof(gh_value));
  gh_copy_items(graph->roots.items, image->roots, graph->roots.count, sizeof(gh_value));
  graph->current_marks = graph->frozen_marks = 0;
  checker->builder.reclaim_at = SIZE_MAX;
  state->tracing = image->outline->tracing;
  unpack_region(&state->to_abs, image, TO_ABS);
  unpack_region(&state->r2, image, R2);
  unpack_region(&checker->placed, image, PLACED);
  if (image->extra_bytes > 0)
    carry_extras((courier){image, UNPACKS}, checker);
  if (checker->always_surveys)
    gh_survey_heap(checker);
}

/* A difference in the padding only costs time. */
static bool is_surely_same(const void *record, const void *other) {
  return memcmp(record, other, sizeof(gh_node_record)) == 0;
}

bool gh_has_shape_of(const gh_checker *checker, const gh_image *image) {
  const gh_state *state = &checker->state;
  const gh_outline *outline = image->outline;
  if (image->extra_bytes > 0 || checker->always_surveys || state->tracing != outline->tracing ||
      state->graph.nodes.count != outline->node_count + 1 ||
      state->graph.fields.count != outline->field_count)
    return false;
  for (gh_node node = 1; node <= outline->node_count; node++)
    if (!is_surely_same(&state->graph.nodes.items[node], &image->nodes[node - 1].record))
      return false;
  return has_addresses(&state->to_abs, image, TO_ABS) && has_addresses(&state->r2, image, R2);
}
