#include "toy.h"

static void mark(toy_heap *heap, toy_object *object) {
  if (!object || object->state == TOY_BLACK)
    return;
  object->state = TOY_BLACK;
  for (int i = 0; i < TOY_FIELDS; i++)
    mark(heap, object->fields[i]);
}

static void sweep(toy_heap *heap) {
  for (toy_object *cell = heap->cells; cell < heap->cells + TOY_CELLS; cell++) {
    if (cell->state == TOY_BLACK) {
      cell->state = TOY_WHITE;
    } else if (cell->state == TOY_WHITE) {
      heap->on_free(heap->user, cell);
      *cell = (toy_object){.state = TOY_FREE};
    }
  }
}

void toy_collect(toy_heap *heap) {
  for (size_t i = 0; i < heap->root_count; i++)
    mark(heap, heap->roots[i]);
  sweep(heap);
}

static toy_object *take_cell(toy_heap *heap) {
  for (toy_object *cell = heap->cells; cell < heap->cells + TOY_CELLS; cell++) {
    if (cell->state == TOY_FREE) {
      cell->state = TOY_WHITE;
      return cell;
    }
  }
  return NULL;
}

toy_object *toy_allocate(toy_heap *heap) {
  toy_object *fresh = take_cell(heap);
  if (fresh)
    return fresh;
  toy_collect(heap);
  return take_cell(heap);
}
