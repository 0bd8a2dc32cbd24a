/* One marking loop serves every bound; they differ in which edges count as weak. An entry with one
 * weak end keeps the other end alive only once the weak one is marked. Until then it waits on a
 * list that belongs to the weak end, so a chain of ephemerons takes linear time. */
#include "liveness.h"

#include "region.h"

#include <ghostheap/plugin.h>
#include <ghostheap/support.h>

#include <stdlib.h>

typedef struct waiter {
  gh_node node;
  uint32_t next;
} waiter;

typedef enum following { SURELY_STRONG, PERHAPS_STRONG, EVERY_EDGE } following;

typedef struct marker {
  gh_graph *graph;
  uint16_t flag;
  following follows;
  uint16_t seeds;    /* nodes with one of these flags count as roots */
  bool spares_seeds; /* only their fields do */
  gh_nodes pending;
  GH_VECTOR(waiter) waiters;
  uint32_t *first_waiter; /* by node: a place in `waiters`, plus one */
} marker;

static bool is_marked(const marker *self, gh_node node) {
  return node == GH_NO_ABS || self->graph->nodes.items[node].flags & self->flag;
}

static void mark(marker *self, gh_node node) {
  if (is_marked(self, node))
    return;
  self->graph->nodes.items[node].flags |= self->flag;
  GH_PUSH(self->pending, node);
}

/* A finalizer that was cancelled surely keeps nothing. */
static bool is_seed(const marker *self, uint16_t flags) {
  return flags & self->seeds && !(self->follows == SURELY_STRONG && flags & GH_NODE_CANCELLED);
}

/* A seed that is spared may still count as a living key. */
static void mark_after(marker *self, gh_node awaited, gh_node node) {
  if (is_marked(self, awaited) ||
      (self->follows == PERHAPS_STRONG && is_seed(self, self->graph->nodes.items[awaited].flags))) {
    mark(self, node);
    return;
  }
  if (!self->first_waiter)
    self->first_waiter = gh_allocate(self->graph->nodes.count, sizeof *self->first_waiter);
  GH_PUSH(self->waiters, (waiter){node, self->first_waiter[awaited]});
  self->first_waiter[awaited] = (uint32_t)self->waiters.count;
}

static void wake_waiters(marker *self, gh_node node) {
  uint32_t place = self->first_waiter ? self->first_waiter[node] : 0;
  for (; place != 0; place = self->waiters.items[place - 1].next)
    mark(self, self->waiters.items[place - 1].node);
}

static void scan_entry(marker *self, unsigned weakness, gh_node key, gh_node value) {
  bool surely = self->follows == SURELY_STRONG;
  if (!(weakness & GH_WEAK_VALUES))
    mark_after(self, weakness && (surely || self->graph->rules.ephemerons) ? key : GH_NO_ABS,
               value);
  if (!(weakness & GH_WEAK_KEYS))
    mark_after(self, weakness && surely ? value : GH_NO_ABS, key);
}

static unsigned weakness_of(const marker *self, const gh_node_record *record) {
  if (self->follows == EVERY_EDGE)
    return 0;
  return self->follows == SURELY_STRONG ? record->weak_at_times : record->weak_throughout;
}

static void scan(marker *self, gh_node node) {
  const gh_node_record *record = &self->graph->nodes.items[node];
  const gh_value *fields = gh_graph_fields(self->graph, node);
  unsigned weakness = weakness_of(self, record);
  for (uint32_t i = 0; i < record->field_count; i++) {
    if (fields[i].role == GH_ROLE_KEY)
      scan_entry(self, weakness, fields[i].node, fields[i + 1].node);
    else if (self->follows == EVERY_EDGE || gh_is_strong(&fields[i], weakness))
      mark(self, fields[i].node);
  }
}

static void mark_all(marker self) {
  gh_graph *graph = self.graph;
  GH_EACH (record, graph->nodes)
    record->flags &= (uint16_t)~self.flag;
  for (gh_node node = 1; self.seeds && node < graph->nodes.count; node++)
    if (is_seed(&self, graph->nodes.items[node].flags))
      (self.spares_seeds ? scan : mark)(&self, node);
  GH_EACH (root, graph->roots)
    mark(&self, root->node);
  while (self.pending.count > 0) {
    gh_node node = self.pending.items[--self.pending.count];
    wake_waiters(&self, node);
    scan(&self, node);
  }
  free(self.pending.items);
  free(self.waiters.items);
  free(self.first_waiter);
}

void gh_mark_live(gh_graph *graph, uint16_t flag) {
  bool has_seeds =
      flag != GH_NODE_MUST_LIVE && graph->finalizable.count > 0 && !graph->rules.posthumous;
  if (!(graph->current_marks & flag))
    mark_all((marker){graph, flag, flag == GH_NODE_MAY_LIVE ? PERHAPS_STRONG : SURELY_STRONG,
                      has_seeds ? GH_NODE_FINALIZABLE : 0});
  graph->current_marks |= flag;
}

void gh_mark_referenced(gh_graph *graph, bool from_held) {
  mark_all((marker){graph, GH_NODE_REFERENCED, EVERY_EDGE,
                    GH_NODE_FINALIZABLE | (from_held ? GH_NODE_HELD : 0)});
}

void gh_mark_obtainable(gh_graph *graph) {
  mark_all((marker){graph, GH_NODE_REFERENCED, EVERY_EDGE});
}

void gh_mark_held_back(gh_graph *graph, bool surely, bool by_finalizable) {
  by_finalizable &= !graph->rules.posthumous;
  mark_all((marker){graph, GH_NODE_HELD_BACK, surely ? SURELY_STRONG : PERHAPS_STRONG,
                    by_finalizable ? GH_NODE_FINALIZABLE : 0, .spares_seeds = true});
}

static bool may_lose_target(gh_graph *graph, const gh_node_record *holder, const gh_value *field) {
  if (field->node == GH_NO_ABS || !gh_is_weak(field, holder->weak_at_times))
    return false;
  unsigned clearing = gh_clearing_of(graph, field);
  uint16_t bound = clearing == GH_CLEARED_LAST ? GH_NODE_MUST_KEEP : GH_NODE_MUST_LIVE;
  gh_mark_live(graph, bound);
  return !(graph->nodes.items[field->node].flags & bound) ||
         (clearing == GH_CLEARED_IN_GARBAGE && !(holder->flags & bound));
}

bool gh_may_clear(gh_graph *graph, gh_node node, uint32_t field) {
  const gh_value *value = &gh_graph_fields(graph, node)[field];
  const gh_node_record *holder = &graph->nodes.items[node];
  return value->history & GH_VALUE_WAS_CLEARABLE || may_lose_target(graph, holder, value) ||
         (value->role == GH_ROLE_KEY && may_lose_target(graph, holder, value + 1));
}

const gh_region *gh_reach(gh_region *to, const gh_graph *graph, const gh_region *from,
                          const gh_region *through) {
  gh_nodes pending = {0};
  gh_region_assign(to, from);
  for (gh_region_cursor object = gh_region_start(from); gh_region_next(&object);)
    GH_PUSH(pending, gh_region_get(from, object.address));
  while (pending.count > 0) {
    gh_node node = pending.items[--pending.count];
    for (uint32_t i = 0; node < graph->nodes.count && i < graph->nodes.items[node].field_count;
         i++) {
      const gh_value *field = &gh_graph_fields(graph, node)[i];
      uintptr_t address = gh_region_locate(through, field->node);
      if (address != 0 && gh_is_strong(field, graph->nodes.items[node].weak_throughout) &&
          gh_region_set(to, address, field->node) == GH_NO_ABS)
        GH_PUSH(pending, field->node);
    }
  }
  free(pending.items);
  return to;
}
