/* A miniature incremental collector. A step starts a cycle, scans one gray object, or ends the
 * cycle. Objects are born white. While marking, a store shades the object that it stores; roots
 * have no barrier, so the last step looks at them again. Allocation never collects. */
#include "../parts/tricolor.h"

enum {
  NO_WRITE_BARRIER = TRICOLOR_FAULT_COUNT,
  BARRIER_BLACKENS,
  NO_ROOT_RESCAN,
  SWEEPS_WITH_GRAY,
  COLLECT_ONLY_FINISHES,
};

static const gh_fault faults[] = {
    TRICOLOR_FAULTS,
    {"no-write-barrier", "a store does not shade the object that it stores", {"NoBlackToWhite"}},
    {"barrier-blackens", "the barrier turns an object black unscanned", {"NoBlackToWhite"}},
    {"no-root-rescan", "the last step does not look at the roots again", {"GcInv"}},
    {"sweeps-with-gray", "what the last look at the roots shades is not scanned", {"GcInv"}},
    {"collect-only-finishes", "a full collection only ends the current cycle", {"Effective"}},
};

#define FAULT(name) GH_FAULT(heap->cells.host, name)

static void shade_roots(tricolor_heap *heap) {
  for (gh_slot slot = 0; slot < heap->cells.root_count; slot++)
    tricolor_shade(heap, heap->cells.roots[slot]);
}

/* False if no object was gray. */
static bool scan_one(tricolor_heap *heap) {
  cell *object = tricolor_find(heap, GRAY);
  if (!object)
    return false;
  tricolor_shade(heap, object->fields[0]);
  tricolor_shade(heap, object->fields[1]);
  tricolor_blacken(heap, object);
  return true;
}

static void finish_cycle(tricolor_heap *heap) {
  if (!FAULT(NO_ROOT_RESCAN))
    shade_roots(heap);
  while (!FAULT(SWEEPS_WITH_GRAY) && scan_one(heap)) {
  }
  tricolor_sweep(heap);
}

static bool step(void *self) {
  tricolor_heap *heap = self;
  if (!heap->marking) {
    tricolor_start_marking(heap);
    shade_roots(heap);
  } else if (!scan_one(heap)) {
    finish_cycle(heap);
  }
  return !heap->marking;
}

static void step_to_the_end(tricolor_heap *heap) {
  while (!step(heap)) {
  }
}

/* The cycle under way may keep what died during it, so a whole one follows. */
static void collect(void *self) {
  tricolor_heap *heap = self;
  if (heap->marking && !FAULT(COLLECT_ONLY_FINISHES))
    step_to_the_end(heap);
  step_to_the_end(heap);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length, (void)identity;
  return tricolor_allocate(heap, target);
}

static void store(void *self, gh_place place, gh_slot source) {
  tricolor_heap *heap = self;
  cell *stored = heap->cells.roots[source];
  bool shaded = heap->marking && !FAULT(NO_WRITE_BARRIER) && tricolor_shade(heap, stored);
  if (shaded && FAULT(BARRIER_BLACKENS))
    tricolor_blacken(heap, stored);
  cells_store(heap, place, source);
}

GH_PLUGIN = {
    TRICOLOR_PLUGIN,
    .name = "mini-incremental",
    .description = "incremental tri-colour mark-sweep with an insertion barrier",
    .traits = GH_NON_MOVING | GH_BORN_WHITE | GH_RESTORABLE | GH_SYMMETRIC_REGISTERS,
    .faults = GH_LIST(faults),
    .allocate = allocate,
    .store = store,
    .collect = collect,
    .step = step,
};
