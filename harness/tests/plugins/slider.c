/* A second user of relocation.gcspec, as unlike `compactor` as it can be. It has no size classes,
 * it collects before it compacts, and it slides its cells down, so that one's destination can be
 * where another was. It keeps its records in a side table, and begins tracing before it plans. */
#include <ghostheap/ghost.h>

enum { CELLS = 12, FIELDS = 2 };
enum { STAYS, PLANNED, COPIED, REWRITTEN };
enum { UNSUPPORTED, ALREADY_DENSE, OUT_OF_MEMORY, COMPACTED };
enum {
  AT_COLLECTED,
  AT_PLANNING,
  AT_PLANNED,
  AT_COPIED,
  AT_REWRITTEN,
  AT_COMMITTING,
  AT_CONCLUDED
};
enum { SKIPS_SECOND_FIELD, IGNORES_PINS, MOVES_IN_CALLBACK };

typedef struct cell {
  uint32_t identity; /* zero if it is free */
  bool is_marked;
  bool is_pinned;
  struct cell *fields[FIELDS];
} cell;

typedef struct record {
  cell *to;
  uint64_t stage;
} record;

typedef struct slider {
  gh_host *host;
  cell **roots;
  cell cells[CELLS];
  record records[CELLS];
  uint64_t callbacks;
  uint64_t result;
  uint64_t moved;
} slider;

static void *open_heap(gh_host *host) {
  slider *self = host->reserve(host, sizeof *self);
  self->host = host;
  self->roots = host->reserve(host, host->register_count * sizeof(cell *));
  host->export_memory(host, "registers", self->roots, host->register_count * sizeof(cell *));
  host->export_memory(host, "cells", self->cells, sizeof self->cells);
  host->export_memory(host, "records", self->records, sizeof self->records);
  host->export_memory(host, "outcome", &self->result, sizeof self->result);
  host->export_memory(host, "moved", &self->moved, sizeof self->moved);
  return self;
}

static void mark(slider *self, cell *object) {
  if (!object || object->is_marked)
    return;
  object->is_marked = true;
  GH_REACH(self->host, object);
  for (int field = 0; field < FIELDS; field++)
    mark(self, object->fields[field]);
}

static void collect(void *heap) {
  slider *self = heap;
  GH_BEGIN_TRACING(self->host, self->cells, self->cells + CELLS);
  for (gh_slot slot = 0; slot < self->host->register_count; slot++)
    mark(self, self->roots[slot]);
  GH_END_TRACING(self->host);
  for (cell *each = self->cells; each < self->cells + CELLS; each++) {
    each->identity = each->is_marked ? each->identity : 0;
    each->is_marked = false;
  }
  GH_CHECKPOINT(self->host, AT_COLLECTED);
}

static uint64_t plan(slider *self) {
  cell *to = self->cells;
  for (cell *each = self->cells; each < self->cells + CELLS; each++) {
    if (each->identity == 0)
      continue;
    if (each == to || (each->is_pinned && !GH_FAULT(self->host, IGNORES_PINS))) {
      GH_REACH(self->host, each);
      to = each + 1;
    } else if (GH_REFUSES(self->host)) {
      return OUT_OF_MEMORY;
    } else {
      self->records[each - self->cells] = (record){to++, PLANNED};
      self->moved++;
    }
  }
  return self->moved > 0 ? COMPACTED : ALREADY_DENSE;
}

static void forward(const slider *self, cell **slot) {
  if (*slot && self->records[*slot - self->cells].stage != STAYS)
    *slot = self->records[*slot - self->cells].to;
}

static void slide(slider *self) {
  GH_CHECKPOINT(self->host, AT_PLANNED);
  for (int i = 0; i < CELLS; i++) {
    if (self->records[i].stage == PLANNED) {
      *self->records[i].to = self->cells[i];
      self->cells[i].identity = 0;
      self->records[i].stage = COPIED;
      GH_MOVE(self->host, &self->cells[i], self->records[i].to);
    }
  }
  GH_CHECKPOINT(self->host, AT_COPIED);
  for (int i = 0; i < CELLS; i++) {
    int fields = self->cells[i].identity ? FIELDS - GH_FAULT(self->host, SKIPS_SECOND_FIELD) : 0;
    for (int field = 0; field < fields; field++)
      forward(self, &self->cells[i].fields[field]);
    self->records[i].stage += self->records[i].stage == COPIED;
  }
  GH_CHECKPOINT(self->host, AT_REWRITTEN);
  for (gh_slot slot = 0; slot < self->host->register_count; slot++)
    forward(self, &self->roots[slot]);
  GH_CHECKPOINT(self->host, AT_COMMITTING);
}

static uint64_t relocate(slider *self) {
  GH_BEGIN_TRACING(self->host, self->cells, self->cells + CELLS);
  uint64_t result = plan(self);
  if (result == COMPACTED) {
    slide(self);
    GH_END_TRACING(self->host);
  } else {
    self->moved = 0;
    GH_ABORT_TRACING(self->host);
  }
  for (int i = 0; i < CELLS; i++)
    self->records[i] = (record){0};
  return result;
}

static void compact(void *heap) {
  slider *self = heap;
  collect(self);
  GH_CHECKPOINT(self->host, AT_PLANNING);
  self->moved = 0;
  bool is_safe = self->callbacks == 0 || GH_FAULT(self->host, MOVES_IN_CALLBACK);
  self->result = is_safe ? relocate(self) : UNSUPPORTED;
  GH_CHECKPOINT(self->host, AT_CONCLUDED);
}

static cell **roots_of(void *heap) {
  return ((slider *)heap)->roots;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length;
  slider *self = heap;
  for (cell *each = self->cells; each < self->cells + CELLS; each++) {
    if (each->identity == 0) {
      *each = (cell){identity};
      self->roots[target] = each;
      return true;
    }
  }
  return false;
}

static void load(void *heap, gh_slot target, gh_place place) {
  roots_of(heap)[target] = roots_of(heap)[place.slot]->fields[place.index];
}

static void store(void *heap, gh_place place, gh_slot source) {
  roots_of(heap)[place.slot]->fields[place.index] = roots_of(heap)[source];
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  roots_of(heap)[target] = roots_of(heap)[source];
}

static void set_pinned(void *heap, gh_slot object, bool pinned) {
  roots_of(heap)[object]->is_pinned = pinned;
}

static void set_hazard(void *heap, uint32_t hazard, bool enters) {
  (void)hazard;
  ((slider *)heap)->callbacks += enters ? 1 : UINT64_MAX;
}

static gh_view peek_root(void *heap, gh_slot slot) {
  return (gh_view){.address = (uintptr_t)roots_of(heap)[slot]};
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap, (void)access;
  return (gh_view){.address = (uintptr_t)((cell *)object.address)->fields[index]};
}

static const gh_kind kinds[] = {{"cell", .head = "pp"}};
static const char *const hazards[] = {"callback"};
static const char *const checkpoints[] = {"collected", "planning",   "planned",  "copied",
                                          "rewritten", "committing", "concluded"};

static const gh_fault faults[] = {
    [SKIPS_SECOND_FIELD] = {"skips-second-field", "one field is not rewritten", {"StrongEdges"}},
    [IGNORES_PINS] = {"ignores-pins", "a pinned cell slides too", {"Pinned"}},
    [MOVES_IN_CALLBACK] = {"moves-in-callback", "a callback is no hazard", {"FailsClosed"}},
};

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "slider",
    .depth = GH_DEPTH_GHOST,
    .traits = GH_FALLIBLE,
    .kinds = GH_LIST(kinds),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .hazards = GH_LIST(hazards),
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = collect,
    .compact = compact,
    .set_pinned = set_pinned,
    .set_hazard = set_hazard,
    .peek_root = peek_root,
    .peek_field = peek_field,
};
