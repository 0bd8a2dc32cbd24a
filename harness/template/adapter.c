/* Attaches the collector to ghostheap. Operands are the numbers of roots, never pointers. */
#include "toy.h"

#include <ghostheap/plugin.h>

/* Each kind of object, with a letter for each field: p is a pointer. */
static const gh_kind kinds[] = {{.name = "pair", .head = "pp"}};

static toy_object **root(void *heap, gh_slot slot) {
  return &((toy_heap *)heap)->roots[slot];
}

/* Reporting each end is what shows a leak or a lost object at once. */
static void report_end(void *host, toy_object *dead) {
  ((gh_host *)host)->destroyed(host, (gh_node)dead->payload);
}

/* A fresh heap with nil roots. Memory from the host is zeroed, and is taken back unasked. */
static void *open_heap(gh_host *host) {
  toy_heap *heap = host->reserve(host, sizeof *heap);
  heap->roots = host->reserve(host, host->register_count * sizeof(toy_object *));
  heap->root_count = host->register_count;
  heap->on_free = report_end;
  heap->user = host;
  return heap;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length;
  toy_object *fresh = toy_allocate(heap);
  if (fresh)
    fresh->payload = identity;
  *root(heap, target) = fresh;
  return fresh != NULL;
}

/* These three do as your mutator does, with its barriers if it has any. */
static void load(void *heap, gh_slot target, gh_place place) {
  *root(heap, target) = (*root(heap, place.slot))->fields[place.index];
}

static void store(void *heap, gh_place place, gh_slot source) {
  (*root(heap, place.slot))->fields[place.index] = *root(heap, source);
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  *root(heap, target) = *root(heap, source);
}

static void collect(void *heap) {
  toy_collect(heap);
}

/* Peeks change nothing, and do not read the object that they return: it may have been freed. */
static gh_view peek_root(void *heap, gh_slot slot) {
  return (gh_view){.address = (uintptr_t)*root(heap, slot)};
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap, (void)access;
  return (gh_view){.address = (uintptr_t)((toy_object *)object.address)->fields[index]};
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "my-collector",
    .traits = GH_NON_MOVING | GH_REPORTS_FREES, /* only what always holds */
    .kinds = GH_LIST(kinds),
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = collect,
    .peek_root = peek_root,
    .peek_field = peek_field,
};
