#include "tricolor.h"

enum { SHADED, BLACKENED, MARKED, FREED, SWEPT };
const char *const tricolor_checkpoints[] = {"shaded", "blackened", "marked", "freed", "swept"};

void *tricolor_open(gh_host *host) {
  tricolor_heap *heap = cells_open(host, sizeof *heap, 1);
  host->export_memory(host, "marking_now", &heap->marking, sizeof heap->marking);
  return heap;
}

cell *tricolor_find(const tricolor_heap *heap, uintptr_t color) {
  for (cell *object = heap->cells.first; object < heap->cells.end; object++)
    if (object->color == color)
      return object;
  return NULL;
}

bool tricolor_allocate(tricolor_heap *heap, gh_slot target) {
  cell *object = tricolor_find(heap, FREE);
  if (!object)
    return false;
  object->color = WHITE;
  heap->cells.roots[target] = object;
  return true;
}

void tricolor_start_marking(tricolor_heap *heap) {
  heap->marking = true;
  GH_BEGIN_TRACING(heap->cells.host, heap->cells.first, heap->cells.end);
}

bool tricolor_shade(tricolor_heap *heap, cell *object) {
  if (!object || object->color != WHITE)
    return false;
  object->color = GRAY;
  GH_REACH(heap->cells.host, object);
  GH_CHECKPOINT(heap->cells.host, SHADED);
  return true;
}

void tricolor_blacken(tricolor_heap *heap, cell *object) {
  object->color = BLACK;
  GH_CHECKPOINT(heap->cells.host, BLACKENED);
}

static void free_cell(gh_host *host, cell *object) {
  object->color = FREE;
  for (int field = 0; field < CELL_FIELDS && !GH_FAULT(host, SWEEP_KEEPS_FIELDS); field++)
    object->fields[field] = NULL;
  GH_CHECKPOINT(host, FREED);
}

void tricolor_sweep(tricolor_heap *heap) {
  gh_host *host = heap->cells.host;
  GH_CHECKPOINT(host, MARKED);
  GH_END_TRACING(host);
  heap->marking = false;
  const cell *end = heap->cells.end - GH_FAULT(host, SWEEP_SKIPS_LAST_CELL);
  for (cell *object = heap->cells.first; object < end; object++) {
    if (object->color == WHITE)
      free_cell(host, object);
    else if (object->color == BLACK && !GH_FAULT(host, SWEEP_KEEPS_BLACK))
      object->color = WHITE;
  }
  GH_CHECKPOINT(host, SWEPT);
}

gh_color tricolor_peek_color(void *heap, gh_view object) {
  (void)heap;
  uintptr_t color = ((const cell *)object.address)->color;
  if (color == BLACK)
    return GH_BLACK;
  return color == GRAY ? GH_GRAY : GH_WHITE;
}

gh_phase tricolor_peek_phase(void *heap) {
  return ((const tricolor_heap *)heap)->marking ? GH_MARKING : GH_IDLE;
}
