/* A toy mark-sweep collector, and below it its adapter. */
#include <ghostheap/plugin.h>

#include <string.h>

typedef struct object object;
struct object {
  object *next; /* in the list of all objects */
  bool marked;
  uint32_t length;
  object *fields[];
};

typedef struct heap {
  gh_host *host;
  object *objects;
  object *roots[];
} heap;

#ifdef BUG
enum { FIRST_FIELD = 1 };
#else
enum { FIRST_FIELD = 0 };
#endif

/* The recursion keeps the example short. `r0 = chain 1000000` and `collect` would overflow it. */
static void mark(object *reached) {
  if (!reached || reached->marked)
    return;
  reached->marked = true;
  for (uint32_t i = FIRST_FIELD; i < reached->length; i++)
    mark(reached->fields[i]);
}

static void collect(void *context) {
  heap *self = context;
  for (uint32_t slot = 0; slot < self->host->register_count; slot++)
    mark(self->roots[slot]);
  for (object **link = &self->objects; *link;) {
    object *swept = *link;
    if (swept->marked) {
      swept->marked = false;
      link = &swept->next;
    } else {
      *link = swept->next;
      self->host->reallocate(self->host, swept, 0);
    }
  }
}

static void *borrow_zeroed(gh_host *host, size_t bytes) {
  return memset(host->reallocate(host, NULL, bytes), 0, bytes);
}

static void *open_heap(gh_host *host) {
  heap *self = borrow_zeroed(host, sizeof *self + host->register_count * sizeof(object *));
  self->host = host;
  return self;
}

static bool allocate(void *context, gh_slot target, uint32_t kind, uint32_t length, gh_node node) {
  (void)kind;
  heap *self = context;
  object *fresh = borrow_zeroed(self->host, sizeof *fresh + length * sizeof(object *));
  self->host->watch(self->host, fresh, node);
  fresh->length = length;
  fresh->next = self->objects;
  self->objects = self->roots[target] = fresh;
  return true;
}

static void load(void *context, gh_slot target, gh_place place) {
  heap *self = context;
  self->roots[target] = self->roots[place.slot]->fields[place.index];
}

static void store(void *context, gh_place place, gh_slot source) {
  heap *self = context;
  self->roots[place.slot]->fields[place.index] = self->roots[source];
}

static void copy(void *context, gh_slot target, gh_slot source) {
  heap *self = context;
  self->roots[target] = self->roots[source];
}

static gh_view peek_root(void *context, gh_slot slot) {
  return (gh_view){.address = (uintptr_t)((heap *)context)->roots[slot]};
}

static gh_view peek_field(void *context, gh_view holder, gh_access access, uint32_t index) {
  (void)context, (void)access;
  return (gh_view){.address = (uintptr_t)((object *)holder.address)->fields[index]};
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "toy",
    .traits = GH_NON_MOVING | GH_REPORTS_FREES,
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = collect,
    .peek_root = peek_root,
    .peek_field = peek_field,
};
