/* Cheney's evacuation. An original's header is overwritten with the address of its copy. That
 * cannot be mistaken for a descriptor, since those lie outside the heap. The collector says which
 * objects are to move, and where each goes. */
#ifndef COLLECTORS_EVACUATOR_H
#define COLLECTORS_EVACUATOR_H

#include "arena.h"
#include "roots.h"

typedef struct evacuator {
  const arena *arena; /* has every original */
  chunk heap;         /* has every copy, and no descriptor */
  /* Whether a root or a field leads into an object that is to move. */
  bool (*is_condemned)(void *collector, const void *pointer);
  /* A block for the copy, with its tag set. It cannot fail. */
  word *(*claim)(void *collector, object *original, size_t words);
  void *collector;
  uint32_t checkpoint; /* is passed after each copy */
} evacuator;

/* Each of these makes pointers to condemned objects lead to copies, which are made if need be. */
void evacuate_field(evacuator *self, void **field);
void evacuate_fields(evacuator *self, object *holder);
void evacuate_roots(evacuator *self, const root_set *roots);

/* Copies that lie one after another are their own queue: those from `scan` up to `free` still point
 * to originals. Copies that go elsewhere can wait in a gray_set. */
typedef struct copy_queue {
  word *scan;
  word *free;
} copy_queue;

/* Evacuates the fields of the first copy in the queue, and returns it. NULL if there is none. */
object *evacuate_next(evacuator *self, copy_queue *queue);

#endif
