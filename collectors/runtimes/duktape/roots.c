/* The registers are the value stack of a thread that never runs, so a finalizer can reach them
 * from its own frame. Each other root is a property that exists from the start. */
#include "adapter.h"

enum { SCRATCH = 2 };

static void add_holder(duktape_heap *heap, int which) {
  heap->holders[which] = duk_get_heapptr(heap->main, -1);
  duk_push_undefined(heap->main);
  duk_put_prop_heapptr(heap->main, -2, heap->field_keys[0]);
}

void make_roots(duktape_heap *heap) {
  duk_context *context = heap->main;
  duk_idx_t count = (duk_idx_t)heap->host->register_count;
  heap->registers = duk_get_context(context, duk_push_thread(context));
  if (!duk_check_stack(heap->registers, count + SCRATCH))
    (void)duk_range_error(context, "no room for the registers");
  duk_set_top(heap->registers, count + 1);
  duk_push_heap_stash(context);
  add_holder(heap, HEAP_STASH);
  duk_push_global_stash(context);
  add_holder(heap, GLOBAL_STASH);
  duk_push_thread_stash(context, heap->registers);
  add_holder(heap, THREAD_STASH);
  duk_push_global_object(context);
  add_holder(heap, GLOBAL_OBJECT);
}

static bool is_register(const duktape_heap *heap, gh_slot slot) {
  return slot < heap->host->register_count;
}

static void push_holder(duktape_heap *heap, gh_slot slot) {
  duk_push_heapptr(heap->main, heap->holders[slot - heap->host->register_count]);
}

void push_root(duktape_heap *heap, gh_slot slot) {
  if (is_register(heap, slot)) {
    duk_dup(heap->registers, (duk_idx_t)slot);
    duk_xmove_top(heap->main, heap->registers, 1);
    return;
  }
  push_holder(heap, slot);
  duk_get_prop_heapptr(heap->main, -1, heap->field_keys[0]);
  duk_remove(heap->main, -2);
}

void pop_into_root(duktape_heap *heap, gh_slot slot) {
  if (is_register(heap, slot)) {
    duk_xmove_top(heap->registers, heap->main, 1);
    if (heap->host->fault == STALE_SCRATCH && !duk_is_undefined(heap->registers, -1))
      duk_copy(heap->registers, -1, -2);
    duk_replace(heap->registers, (duk_idx_t)slot);
    return;
  }
  push_holder(heap, slot);
  duk_pull(heap->main, -2);
  duk_put_prop_heapptr(heap->main, -2, heap->field_keys[0]);
  duk_pop(heap->main);
}

void copy(void *heap, gh_slot target, gh_slot source) {
  push_root(heap, source);
  pop_into_root(heap, target);
}

gh_view peek_root(void *self, gh_slot slot) {
  duktape_heap *heap = self;
  if (is_register(heap, slot))
    return (gh_view){.address = (uintptr_t)duk_get_heapptr(heap->registers, (duk_idx_t)slot)};
  push_root(heap, slot);
  gh_view view = {.address = (uintptr_t)duk_get_heapptr(heap->main, -1)};
  duk_pop(heap->main);
  return view;
}
