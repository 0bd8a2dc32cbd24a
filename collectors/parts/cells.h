/* The heap of the miniature collectors: roots, and an array of objects with two fields each. */
#ifndef COLLECTORS_CELLS_H
#define COLLECTORS_CELLS_H

#include <ghostheap/ghost.h>

enum { CELL_FIELDS = 2 };

typedef struct cell cell;
struct cell {
  union {
    uintptr_t color;
    cell *forwardee;
  };
  cell *fields[CELL_FIELDS];
};

/* A collector's own heap starts with this. */
typedef struct cell_heap {
  gh_host *host;
  cell **roots;
  uint32_t root_count;
  cell *first;
  cell *end;
} cell_heap;

/* Returns `heap_bytes` that are zero after the cell_heap, which has the cells of
 * `spaces` spaces. */
void *cells_open(gh_host *host, size_t heap_bytes, size_t spaces);

void cells_load(void *heap, gh_slot target, gh_place place);
void cells_store(void *heap, gh_place place, gh_slot source);
void cells_copy(void *heap, gh_slot target, gh_slot source);
gh_view cells_peek_root(void *heap, gh_slot slot);
gh_view cells_peek_field(void *heap, gh_view object, gh_access access, uint32_t index);

extern const gh_kind cell_kinds[1];
extern const gh_setting cell_settings[1];

/* The entries of gh_collector that every miniature has. */
#define CELL_PLUGIN                                                                                \
  GH_PLUGIN_HEADER, .depth = GH_DEPTH_GHOST, .kinds = GH_LIST(cell_kinds),                         \
                    .settings = GH_LIST(cell_settings), .copy = cells_copy,                        \
                    .peek_root = cells_peek_root, .peek_field = cells_peek_field

#endif
