/* One marking loop serves every bound; they differ in which edges count as weak. An entry with one
 * weak end keeps the other end alive only once the weak one is marked. Until then it waits on a
 * list that belongs to the weak end, so a chain of ephemerons takes linear time. */
#include "liveness.h"

#include <ghostheap/plugin.h>
#include <ghostheap/support.h>

#include <stdlib.h>

typedef struct waiter {
  gh_node node;
  uint32_t next;
} waiter;

typedef struct marker {
  gh_graph *graph;
  uint8_t flag;
  GH_VECTOR(gh_node) pending;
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

static void mark_after(marker *self, gh_node awaited, gh_node node) {
  if (is_marked(self, awaited)) {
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

static void scan_entry(marker *self, uint8_t weakness, gh_node key, gh_node value) {
  bool surely = self->flag == GH_NODE_MUST_LIVE;
  if (!(weakness & GH_WEAK_VALUES))
    mark_after(self, weakness && (surely || self->graph->ephemerons) ? key : GH_NO_ABS, value);
  if (!(weakness & GH_WEAK_KEYS))
    mark_after(self, weakness && surely ? value : GH_NO_ABS, key);
}

static uint8_t weakness_of(const marker *self, const gh_node_record *record) {
  if (self->flag == GH_NODE_REFERENCED)
    return 0;
  return self->flag == GH_NODE_MUST_LIVE ? record->weak_at_times : record->weak_throughout;
}

static void scan(marker *self, gh_node node) {
  const gh_node_record *record = &self->graph->nodes.items[node];
  const gh_value *fields = gh_graph_fields(self->graph, node);
  uint8_t weakness = weakness_of(self, record);
  for (uint32_t i = 0; i < record->field_count; i++) {
    uint8_t role = fields[i].role;
    if (role == GH_ROLE_KEY)
      scan_entry(self, weakness, fields[i].node, fields[i + 1].node);
    else if (role == GH_ROLE_EDGE || (role == GH_ROLE_POINTER && !(weakness & GH_WEAK_VALUES)) ||
             self->flag == GH_NODE_REFERENCED)
      mark(self, fields[i].node);
  }
}

static void mark_all(gh_graph *graph, uint8_t flag, uint8_t seeds) {
  marker self = {.graph = graph, .flag = flag};
  for (gh_node node = 1; node < graph->nodes.count; node++) {
    graph->nodes.items[node].flags &= (uint8_t)~flag;
    if (graph->nodes.items[node].flags & seeds)
      mark(&self, node);
  }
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

void gh_mark_live(gh_graph *graph, uint8_t flag) {
  if (!(graph->current_marks & flag))
    mark_all(graph, flag, 0);
  graph->current_marks |= flag;
}

void gh_mark_referenced(gh_graph *graph, bool from_held) {
  mark_all(graph, GH_NODE_REFERENCED, from_held ? GH_NODE_HELD : 0);
}

static bool may_die(gh_graph *graph, gh_value value) {
  gh_mark_live(graph, GH_NODE_MUST_LIVE);
  return value.node != GH_NO_ABS && !(graph->nodes.items[value.node].flags & GH_NODE_MUST_LIVE);
}

bool gh_may_clear(gh_graph *graph, gh_node node, uint32_t field) {
  const gh_value *value = &gh_graph_fields(graph, node)[field];
  uint8_t weakness = graph->nodes.items[node].weak_at_times;
  switch (value->role) {
  case GH_ROLE_WEAK_EDGE:
    return may_die(graph, *value);
  case GH_ROLE_POINTER:
    return weakness & GH_WEAK_VALUES && may_die(graph, *value);
  case GH_ROLE_KEY:
    return (weakness & GH_WEAK_KEYS && may_die(graph, value[0])) ||
           (weakness & GH_WEAK_VALUES && may_die(graph, value[1]));
  default:
    return false;
  }
}
