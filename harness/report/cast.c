#include "cast.h"

#include <stdlib.h>

/* So that one array, or one popular object, does not fill the picture with its neighbours. */
enum { NEIGHBOURS = 4 };
/* A cast of no more than this is not filled up with objects that are far from the witness. */
enum { FOCUSED = 16 };
enum { LINKS_SEARCHED = 4096 };

typedef struct audition {
  cast *chosen;
  size_t room;
  const gh_graph *graph;
  bool *is_in; /* by node */
  size_t followed;
} audition;

gh_values links_of(const gh_graph *graph, gh_node holder) {
  if (holder == GH_NO_ABS)
    return graph->roots;
  return (gh_values){gh_graph_fields(graph, holder), graph->nodes.items[holder].field_count};
}

static bool admit(audition *self, gh_node node) {
  if (node == GH_NO_ABS || node >= self->graph->nodes.count || self->is_in[node] ||
      self->chosen->count == self->room)
    return false;
  self->is_in[node] = true;
  self->chosen->nodes[self->chosen->count++] = node;
  return true;
}

static void admit_targets(audition *self, gh_node holder, size_t most) {
  gh_values links = links_of(self->graph, holder);
  for (size_t i = 0; i < links.count && most > 0; i++)
    most -= admit(self, links.items[i].node);
}

static bool leads_to_cast(const audition *self, gh_node holder) {
  gh_values links = links_of(self->graph, holder);
  GH_EACH (link, links)
    if (self->is_in[link->node])
      return true;
  return false;
}

static void admit_holders(audition *self) {
  gh_node holders[NEIGHBOURS];
  size_t count = 0;
  for (gh_node node = 1; node < self->graph->nodes.count && count < NEIGHBOURS; node++)
    if (!self->is_in[node] && self->graph->nodes.items[node].flags & GH_NODE_HELD &&
        leads_to_cast(self, node))
      holders[count++] = node;
  for (size_t i = 0; i < count; i++)
    admit(self, holders[i]);
}

static void follow_up_to(audition *self, const size_t *end) {
  while (self->followed < *end)
    admit_targets(self, self->chosen->nodes[self->followed++], NEIGHBOURS);
}

static void admit_newest(audition *self, uint16_t flag) {
  for (gh_node node = (gh_node)self->graph->nodes.count - 1; node != GH_NO_ABS; node--)
    if (self->graph->nodes.items[node].flags & flag)
      admit(self, node);
}

static void admit_the_rest(audition *self) {
  follow_up_to(self, &self->chosen->count);
  admit_targets(self, GH_NO_ABS, self->room);
  admit_newest(self, GH_NODE_HELD);
  admit_newest(self, GH_NODE_IN_USE);
}

static void keep_links(const audition *self, gh_node holder) {
  cast *chosen = self->chosen;
  gh_values links = links_of(self->graph, holder);
  size_t end = GH_MIN(chosen->link_count + (holder ? NEIGHBOURS : self->room), LARGEST_CAST);
  for (uint32_t i = 0; i < links.count && chosen->link_count < end; i++)
    if (self->is_in[links.items[i].node])
      chosen->links[chosen->link_count++] = (link_place){holder, i};
}

static int compare_numbers(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left;
  uint32_t b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

const gh_node *find_in_cast(const cast *self, gh_node node) {
  return bsearch(&node, self->nodes, self->count, sizeof node, compare_numbers);
}

static void fill_from(cast *self, size_t count, gh_node next) {
  while (self->count < count)
    self->nodes[self->count++] = next++;
  qsort(self->nodes, self->count, sizeof *self->nodes, compare_numbers);
}

void cast_the_first(cast *self, size_t count) {
  self->count = self->link_count = 0;
  fill_from(self, count, 1);
}

void cast_around(cast *self, size_t count, const gh_graph *graph, gh_node centre,
                 const clues *witness) {
  audition call = {self, count, graph, gh_allocate(graph->nodes.count, sizeof(bool))};
  self->count = self->link_count = 0;
  admit(&call, centre);
  GH_EACH (node, witness->suspects)
    admit(&call, *node);
  size_t principals = self->count;
  admit_holders(&call);
  follow_up_to(&call, &principals);
  admit_targets(&call, GH_NO_ABS, NEIGHBOURS);
  for (size_t i = witness->path.count; i-- > 0;)
    admit(&call, witness->path.items[i]);
  if (centre != GH_NO_ABS || principals == 0 || graph->nodes.count <= count + 1 || count > FOCUSED)
    admit_the_rest(&call);

  if (witness->has_edge)
    self->links[self->link_count++] = witness->edge;
  keep_links(&call, GH_NO_ABS);
  for (size_t i = 0; i < self->count; i++)
    keep_links(&call, self->nodes[i]);
  fill_from(self, count, (gh_node)graph->nodes.count);
  free(call.is_in);
}

static void add_index(index_list *list, uint32_t index) {
  GH_EACH (earlier, *list)
    if (*earlier == index)
      return;
  GH_PUSH(*list, index);
}

index_list links_shown(const cast *self, const gh_graph *graph, gh_node holder, size_t most) {
  gh_values links = links_of(graph, holder);
  bool fits = holder != GH_NO_ABS && links.count <= most;
  index_list list = {0};
  for (uint32_t i = 0; i < GH_MIN(links.count, most + LINKS_SEARCHED) && list.count < most; i++)
    if (fits || links.items[i].node != GH_NO_ABS || links.items[i].data != 0)
      GH_PUSH(list, i);
  for (const link_place *kept = self->links; !fits && kept < self->links + self->link_count; kept++)
    if (kept->holder == holder && kept->index < links.count &&
        links.items[kept->index].role != GH_ROLE_UNUSED)
      add_index(&list, kept->index);
  if (list.count > 0)
    qsort(list.items, list.count, sizeof *list.items, compare_numbers);
  return list;
}
