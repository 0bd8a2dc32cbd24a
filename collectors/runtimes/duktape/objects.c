/* Making objects and reading them. A new object has no properties, so stores make it grow. */
#include "adapter.h"

#include <string.h>

static duk_ret_t do_nothing(duk_context *context) {
  (void)context;
  return 0;
}

static void push_view(duk_context *context) {
  duk_push_fixed_buffer(context, sizeof(uint64_t));
  duk_push_buffer_object(context, -1, 0, sizeof(uint64_t), DUK_BUFOBJ_UINT8ARRAY);
  duk_remove(context, -2);
}

static duk_ret_t make_object(duk_context *context, void *operands) {
  const task *job = operands;
  switch (job->kind) {
  case ARRAY:
    duk_push_bare_array(context);
    break;
  case OBJECT:
    duk_push_bare_object(context);
    break;
  case FUNCTION:
    duk_push_c_function(context, do_nothing, 0);
    break;
  case THREAD:
    duk_push_thread(context);
    break;
  case STRING:
    duk_push_sprintf(context, "string %lu", (unsigned long)job->identity);
    break;
  case BUFFER:
    duk_push_dynamic_buffer(context, sizeof(uint64_t));
    break;
  default:
    push_view(context);
  }
  job->heap->host->watch(job->heap->host, duk_get_heapptr(context, -1), job->identity);
  pop_into_root(job->heap, job->slot);
  return 0;
}

bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)length;
  return !attempt(make_object, (task){heap, .slot = target, .kind = kind, .identity = identity});
}

static duk_ret_t get_field(duk_context *context, void *operands) {
  const task *job = operands;
  push_root(job->heap, job->place.slot);
  if (job->place.access == GH_EDGE)
    duk_push_heapptr(context, read_edge(job->heap, job->place.index));
  else
    duk_get_prop_index(context, -1, job->place.index);
  pop_into_root(job->heap, job->slot);
  return 0;
}

void load(void *heap, gh_slot target, gh_place place) {
  perform(get_field, (task){heap, place, target});
}

void store_data(void *self, gh_place place, uint64_t word) {
  duktape_heap *heap = self;
  push_root(heap, place.slot);
  memcpy(duk_get_buffer_data(heap->main, -1, NULL), &word, sizeof word);
  duk_pop(heap->main);
}

static uintptr_t read_field(duktape_heap *heap, uint32_t index) {
  uintptr_t word;
  const void *data = index == 0 ? duk_get_buffer_data(heap->main, -1, NULL) : NULL;
  if (data) {
    memcpy(&word, data, sizeof word);
    return word;
  }
  duk_get_prop_heapptr(heap->main, -1, heap->field_keys[index]);
  word = (uintptr_t)duk_get_heapptr(heap->main, -1);
  duk_pop(heap->main);
  return word;
}

gh_view peek_field(void *self, gh_view object, gh_access access, uint32_t index) {
  duktape_heap *heap = self;
  if ((uintptr_t)heap->peeked != object.address) {
    end_peeks(heap);
    heap->peeked = (void *)object.address;
    duk_push_heapptr(heap->main, heap->peeked);
  }
  return (gh_view){.address = access == GH_EDGE ? (uintptr_t)read_edge(heap, index)
                                                : read_field(heap, index)};
}

void end_peeks(void *self) {
  duktape_heap *heap = self;
  if (heap->peeked)
    duk_pop(heap->main);
  heap->peeked = NULL;
}
