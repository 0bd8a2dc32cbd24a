/* The mark loop of gray_set.h, for the objects of an arena whose tags are colours. */
#ifndef COLLECTORS_MARKER_H
#define COLLECTORS_MARKER_H

#include "colors.h"
#include "gray_set.h"
#include "roots.h"

typedef struct marker marker;
struct marker {
  arena *arena;
  gray_set gray; /* an item is an object's address */
  /* Is given each gray object, and must make it black, as marker_blacken does. */
  void (*scan)(void *collector, object *gray);
  void *collector;
};

/* What a collector that marks and sweeps a whole heap is given. It needs no preparing. */
typedef struct marked_memory {
  word *heap;
  size_t heap_words;
  word *colors;          /* COLOR_TABLE_WORDS of them */
  uintptr_t *mark_stack; /* of any size: a small one costs only time */
  size_t mark_stack_capacity;
} marked_memory;

/* Clears the colours. */
arena colored_arena(marked_memory memory, struct gh_host *host);
gray_set empty_gray_set(marked_memory memory, struct gh_host *host);

/* False for null, and for a pointer that leads outside the heap. */
bool marker_is_white(const marker *self, void *reference);

/* Turns a white object gray. `reference` is whatever a field can hold. */
void marker_shade(marker *self, void *reference);
void marker_shade_roots(marker *self, const root_set *roots);

/* Shades what the object's fields point to, and makes it black. */
void marker_blacken(marker *self, object *gray);

/* As gray_set_drain. */
size_t marker_drain(marker *self, size_t budget);

#endif
