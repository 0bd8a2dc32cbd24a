/* The miniature mark-sweep collector of Hawblitzel and Petrank. It stops the world, marks by
 * recursion from each root, and sweeps. */
#include "../parts/tricolor.h"

enum {
  SKIP_FIRST_ROOT = TRICOLOR_FAULT_COUNT,
  SKIP_SECOND_FIELD,
  STAYS_GRAY,
  FIRST_CELL_IS_A_ROOT,
  FAILS_WITHOUT_COLLECTING,
  STORE_WRONG_FIELD,
};

static const gh_fault faults[] = {
    TRICOLOR_FAULTS,
    {"skip-first-root", "marking starts at the second root", {"GcInv"}},
    {"skip-second-field", "marking follows only the first field", {"NoBlackToWhite"}},
    {"stays-gray", "a marked object never turns black", {"GcInv"}},
    {"first-cell-is-a-root",
     "the first cell is marked whether or not it is live",
     {"Effective", "Allocate"}},
    {"fails-without-collecting", "a full heap is not collected", {"Allocate"}},
    {"store-wrong-field", "every store goes to the first field", {"ObjInv"}},
};

#define FAULT(name) GH_FAULT(heap->cells.host, name)

static void mark(tricolor_heap *heap, cell *object) {
  if (!tricolor_shade(heap, object))
    return;
  mark(heap, object->fields[0]);
  if (!FAULT(SKIP_SECOND_FIELD))
    mark(heap, object->fields[1]);
  if (!FAULT(STAYS_GRAY))
    tricolor_blacken(heap, object);
}

static void collect(void *self) {
  tricolor_heap *heap = self;
  tricolor_start_marking(heap);
  for (gh_slot slot = FAULT(SKIP_FIRST_ROOT); slot < heap->cells.root_count; slot++)
    mark(heap, heap->cells.roots[slot]);
  if (FAULT(FIRST_CELL_IS_A_ROOT))
    mark(heap, heap->cells.first);
  tricolor_sweep(heap);
}

static bool allocate(void *self, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length, (void)identity;
  tricolor_heap *heap = self;
  if (tricolor_allocate(heap, target))
    return true;
  if (!FAULT(FAILS_WITHOUT_COLLECTING))
    collect(heap);
  return tricolor_allocate(heap, target);
}

static void store(void *self, gh_place place, gh_slot source) {
  tricolor_heap *heap = self;
  if (FAULT(STORE_WRONG_FIELD))
    place.index = 0;
  cells_store(heap, place, source);
}

GH_PLUGIN = {
    TRICOLOR_PLUGIN,
    .name = "mini-marksweep",
    .description = "mark-sweep over objects of two fields",
    .traits = GH_NON_MOVING | GH_RESTORABLE,
    .faults = GH_LIST(faults),
    .allocate = allocate,
    .store = store,
    .collect = collect,
};
