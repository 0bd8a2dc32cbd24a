/* Cells that are coloured and swept: all of mark-sweep but the order of marking. */
#ifndef COLLECTORS_TRICOLOR_H
#define COLLECTORS_TRICOLOR_H

#include "cells.h"

/* White is not yet reached, gray is reached, and black has had its fields reached too. */
enum { FREE, WHITE, GRAY, BLACK };

typedef struct tricolor_heap {
  cell_heap cells;
  bool marking;
} tricolor_heap;

void *tricolor_open(gh_host *host);
/* The first cell of a colour, or NULL. */
cell *tricolor_find(const tricolor_heap *heap, uintptr_t color);
/* Puts a white object in the root, if a cell is free. */
bool tricolor_allocate(tricolor_heap *heap, gh_slot target);

void tricolor_start_marking(tricolor_heap *heap);
/* Turns a white object gray. False if it was nil or not white. */
bool tricolor_shade(tricolor_heap *heap, cell *object);
void tricolor_blacken(tricolor_heap *heap, cell *object);
/* Ends marking, frees what is white and whitens the rest. */
void tricolor_sweep(tricolor_heap *heap);

gh_color tricolor_peek_color(void *heap, gh_view object);
gh_phase tricolor_peek_phase(void *heap);

extern const char *const tricolor_checkpoints[5];

#define TRICOLOR_PLUGIN                                                                            \
  CELL_PLUGIN, .checkpoints = GH_LIST(tricolor_checkpoints), .open = tricolor_open,                \
               .load = cells_load, .peek_color = tricolor_peek_color,                              \
               .peek_phase = tricolor_peek_phase

/* A collector's own faults follow these. */
enum { SWEEP_KEEPS_BLACK, SWEEP_SKIPS_LAST_CELL, SWEEP_KEEPS_FIELDS, TRICOLOR_FAULT_COUNT };

/* clang-format off */
#define TRICOLOR_FAULTS                                                                            \
  {"sweep-keeps-black", "survivors are not made white again", {"GcInv"}},                          \
  {"sweep-skips-last-cell", "the sweep stops one cell short", {"GcInv"}},                          \
  {"sweep-keeps-fields", "a freed cell keeps its pointers", {"GcInv"}}
/* clang-format on */

#endif
