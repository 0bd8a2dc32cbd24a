/* The miniature copying collector of Hawblitzel and Petrank, after Cheney. A collection copies what
 * the roots point to into the other space. The copies from `scan` up to `free` are then a queue of
 * objects whose fields still point into the old space. */
#include "../parts/cells.h"

#include <string.h>

enum { RUBBISH = 0xa5 };

enum { FORWARD, SCANNED };
static const char *const checkpoints[] = {"forward", "scanned"};

enum {
  COPIES_AGAIN,
  COPIES_TO_SCAN,
  NO_FORWARDING_POINTER,
  ROOT_NOT_UPDATED,
  SCAN_SKIPS_SECOND_FIELD,
  SCAN_STOPS_EARLY,
  DIRTY_ALLOCATION,
  LIMIT_OFF_BY_ONE,
  LOAD_SCRIBBLES,
  STORE_SCRIBBLES,
};

static const gh_fault faults[] = {
    {"copies-again", "a forwarding pointer is ignored", {"WellFormed", "Crash"}},
    {"copies-to-scan", "a copy goes to the scan pointer, not the free one", {"RegionMonotone"}},
    {"no-forwarding-pointer", "a copied object is not marked as such", {"GcInv"}},
    {"root-not-updated", "a root keeps its object's old address", {"MutatorInv"}},
    {"scan-skips-second-field", "only the first field is forwarded", {"GcInv"}},
    {"scan-stops-early", "the last copy is not scanned", {"ObjInv"}},
    {"dirty-allocation", "a new object keeps what its cell held before", {"ObjInv", "MutatorInv"}},
    {"limit-off-by-one", "one object too many fits in a space", {"MutatorInv", "Crash"}},
    {"load-scribbles", "a load also writes to the idle space", {"Read"}},
    {"store-scribbles", "a store also writes to the idle space", {"Write"}},
};

#define FAULT(name) GH_FAULT(heap->cells.host, name)

typedef struct cheney_heap {
  cell_heap cells;
  size_t space_cells;
  cell *space;
  cell *scan;
  cell *free;
} cheney_heap;

static void *open_heap(gh_host *host) {
  cheney_heap *heap = cells_open(host, sizeof *heap, 2);
  heap->space_cells = (size_t)(heap->cells.end - heap->cells.first) / 2;
  heap->space = heap->scan = heap->free = heap->cells.first;
  host->export_memory(host, "space", &heap->space, sizeof(cell *));
  host->export_memory(host, "scan", &heap->scan, sizeof(cell *));
  host->export_memory(host, "free", &heap->free, sizeof(cell *));
  return heap;
}

static cell *idle_space(const cheney_heap *heap) {
  return heap->space == heap->cells.first ? heap->space + heap->space_cells : heap->cells.first;
}

/* The object's address in to-space, to which it is copied if need be. */
static cell *forward(cheney_heap *heap, cell *object) {
  if (!object)
    return NULL;
  if (object->forwardee && !FAULT(COPIES_AGAIN))
    return object->forwardee;
  cell *copy = FAULT(COPIES_TO_SCAN) ? heap->scan : heap->free;
  heap->free++;
  *copy = *object;
  if (!FAULT(NO_FORWARDING_POINTER))
    object->forwardee = copy;
  GH_MOVE(heap->cells.host, object, copy);
  GH_CHECKPOINT(heap->cells.host, FORWARD);
  return copy;
}

static void forward_roots(cheney_heap *heap) {
  for (gh_slot slot = 0; slot < heap->cells.root_count; slot++) {
    cell *copy = forward(heap, heap->cells.roots[slot]);
    if (!FAULT(ROOT_NOT_UPDATED))
      heap->cells.roots[slot] = copy;
  }
}

static void scan_next(cheney_heap *heap) {
  cell *object = heap->scan;
  object->fields[0] = forward(heap, object->fields[0]);
  if (!FAULT(SCAN_SKIPS_SECOND_FIELD))
    object->fields[1] = forward(heap, object->fields[1]);
  heap->scan++;
  GH_CHECKPOINT(heap->cells.host, SCANNED);
}

/* From-space is wiped at the end, so that heaps do not differ by what they held long ago. */
static void collect(void *self) {
  cheney_heap *heap = self;
  cell *from = heap->space;
  size_t used = (size_t)(heap->free - from);
  GH_BEGIN_TRACING(heap->cells.host, from, from + used);
  heap->space = heap->scan = heap->free = idle_space(heap);
  forward_roots(heap);
  while (heap->scan + FAULT(SCAN_STOPS_EARLY) < heap->free)
    scan_next(heap);
  GH_END_TRACING(heap->cells.host);
  memset(from, RUBBISH, used * sizeof *from);
}

static bool is_full(const cheney_heap *heap) {
  return (size_t)(heap->free - heap->space) >= heap->space_cells + FAULT(LIMIT_OFF_BY_ONE);
}

static bool allocate(void *self, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length, (void)identity;
  cheney_heap *heap = self;
  if (is_full(heap))
    collect(heap);
  if (is_full(heap))
    return false;
  if (!FAULT(DIRTY_ALLOCATION))
    *heap->free = (cell){0};
  heap->cells.roots[target] = heap->free++;
  return true;
}

static void load(void *self, gh_slot target, gh_place place) {
  cheney_heap *heap = self;
  cells_load(heap, target, place);
  if (FAULT(LOAD_SCRIBBLES))
    idle_space(heap)->color++;
}

static void store(void *self, gh_place place, gh_slot source) {
  cheney_heap *heap = self;
  cells_store(heap, place, source);
  if (FAULT(STORE_SCRIBBLES))
    idle_space(heap)->color++;
}

GH_PLUGIN = {
    CELL_PLUGIN,
    .name = "mini-cheney",
    .description = "two-space copying over objects of two fields",
    .traits = GH_RESTORABLE,
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .collect = collect,
};
