/* Either collector behind one interface, with memory from malloc and no host. */
#ifndef COLLECTORS_TESTS_RUNTIME_H
#define COLLECTORS_TESTS_RUNTIME_H

#include "../cheney/cheney.h"
#include "../marksweep/marksweep.h"

enum { GLOBAL_COUNT = 4 };

typedef enum algorithm { CHENEY, MARKSWEEP } algorithm;

typedef struct runtime {
  algorithm algorithm;
  cheney copier;
  marksweep marker;
  word *heap;
  word *tags;
  uintptr_t mark_stack[1]; /* so that marking nearly always overflows */
  void *globals[GLOBAL_COUNT];
  segment segment;
  root_set roots;
} runtime;

/* `words` is how many the objects can have between them. The memory starts as rubbish. */
runtime *runtime_create(algorithm chosen, size_t words);
void runtime_free(runtime *self);

object *runtime_allocate(runtime *self, const descriptor *type, const uint32_t *extents);
void runtime_collect(runtime *self);

#endif
