/* A toy mark-sweep collector, which stands in for yours. It knows nothing of ghostheap. */
#ifndef TOY_H
#define TOY_H

#include <stddef.h>
#include <stdint.h>

enum { TOY_CELLS = 16, TOY_FIELDS = 2 };
enum { TOY_FREE, TOY_WHITE, TOY_BLACK };

typedef struct toy_object toy_object;
struct toy_object {
  uint64_t state;
  uint64_t payload; /* the program's own */
  toy_object *fields[TOY_FIELDS];
};

/* Start with the cells all zero, and fill in the rest. */
typedef struct toy_heap {
  toy_object cells[TOY_CELLS];
  toy_object **roots;
  size_t root_count;
  void (*on_free)(void *user, toy_object *dead);
  void *user;
} toy_heap;

/* Collects if it has to. NULL if every cell is live. */
toy_object *toy_allocate(toy_heap *heap);
void toy_collect(toy_heap *heap);

#endif
