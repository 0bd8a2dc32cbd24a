/* MuJS has no handles, so what a peek finds is kept in the array VIEWS until the peeks end. A
 * view's handle is its index there, plus one. */
#include "heap.h"

static gh_view pop_view(mujs_heap *heap) {
  uintptr_t address = mujs_address(heap->state);
  if (!address) {
    js_pop(heap->state, 1);
    return (gh_view){0};
  }
  js_setindex(heap->state, VIEWS, heap->view_count++);
  return (gh_view){address, (uintptr_t)heap->view_count};
}

gh_view mujs_peek_root(void *self, gh_slot slot) {
  mujs_push_root(self, slot);
  return pop_view(self);
}

gh_view mujs_peek_field(void *self, gh_view object, gh_access access, uint32_t index) {
  mujs_heap *heap = self;
  if (heap->viewed != object.handle) {
    heap->viewed = object.handle;
    js_getindex(heap->state, VIEWS, (int)object.handle - 1);
    js_replace(heap->state, VIEWED);
  }
  mujs_push_field(heap->state, VIEWED, access, index);
  return pop_view(heap);
}

void mujs_end_peeks(void *self) {
  mujs_heap *heap = self;
  heap->view_count = 0;
  heap->viewed = 0;
  js_setlength(heap->state, VIEWS, 0);
  js_pushundefined(heap->state);
  js_replace(heap->state, VIEWED);
}
