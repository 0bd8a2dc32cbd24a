#include "cells.h"

#include <string.h>

const gh_kind cell_kinds[] = {
    {.name = "cell", .element = "p", .min_length = CELL_FIELDS, .max_length = CELL_FIELDS}};

/* The maximum keeps a recursive mark well inside the C stack. */
const gh_setting cell_settings[] = {{.name = "cells",
                                     .description = "how many objects the heap has room for",
                                     .standard = 32,
                                     .min = 1,
                                     .search_max = 32,
                                     .max = 1 << 14,
                                     .per_live_object = 3}};

void *cells_open(gh_host *host, size_t heap_bytes, size_t spaces) {
  size_t count = spaces * host->settings[0];
  size_t root_bytes = host->register_count * sizeof(cell *);
  cell_heap *heap = memset(host->reallocate(host, NULL, heap_bytes), 0, heap_bytes);
  heap->host = host;
  heap->roots = host->reserve(host, root_bytes);
  heap->root_count = host->register_count;
  heap->first = host->reserve(host, count * sizeof(cell));
  heap->end = heap->first + count;
  host->export_memory(host, "registers", heap->roots, root_bytes);
  host->export_memory(host, "cells", heap->first, count * sizeof(cell));
  return heap;
}

static cell **roots_of(void *heap) {
  return ((cell_heap *)heap)->roots;
}

void cells_load(void *heap, gh_slot target, gh_place place) {
  cell **roots = roots_of(heap);
  roots[target] = roots[place.slot]->fields[place.index];
}

void cells_store(void *heap, gh_place place, gh_slot source) {
  cell **roots = roots_of(heap);
  roots[place.slot]->fields[place.index] = roots[source];
}

void cells_copy(void *heap, gh_slot target, gh_slot source) {
  cell **roots = roots_of(heap);
  roots[target] = roots[source];
}

gh_view cells_peek_root(void *heap, gh_slot slot) {
  return (gh_view){.address = (uintptr_t)roots_of(heap)[slot]};
}

gh_view cells_peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap, (void)access;
  return (gh_view){.address = (uintptr_t)((const cell *)object.address)->fields[index]};
}
