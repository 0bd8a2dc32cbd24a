/* An incremental mark-sweep collector, over the object model of parts/object.h, with weak
 * containers and finalizers. A cycle is made of short steps, and the program runs between them. So
 * it must store pointers, and read containers, through barriers.h. Roots need no barrier.
 *
 * Whatever allocates may collect, so the program must keep its references in roots. */
#ifndef COLLECTORS_INCREMENTAL_H
#define COLLECTORS_INCREMENTAL_H

#include "../parts/finalizers.h"
#include "../parts/sweeper.h"
#include "../parts/weak.h"

/* All of this is the caller's, needs no preparing, and must last as long as the collector. */
typedef struct incremental_memory {
  marked_memory marked;
  entry *entries; /* for all containers together */
  size_t entry_count;
} incremental_memory;

typedef enum barrier_kind { INSERTION, RETREATING, SNAPSHOT } barrier_kind;

typedef struct incremental_policy {
  barrier_kind barrier;
  size_t step_work;     /* how many objects a step marks or sweeps; at least 1 */
  size_t pace;          /* the work that an allocation does for each of its words; may be 0 */
  bool finalizes_early; /* at the end of each cycle, and not only in incremental_drain */
} incremental_policy;

typedef enum cycle_phase { IDLE, MARKING, SWEEPING } cycle_phase;

/* Where an iteration has got to. Whatever adds or removes an entry zeroes this. */
typedef struct entry_cursor {
  const object *container;
  const entry *last; /* that was visited */
  size_t visited;
} entry_cursor;

typedef struct incremental {
  incremental_policy policy;
  arena arena; /* a tag is a colour */
  const root_set *roots;
  free_space free;
  marker marker;
  sweeper sweeper;
  container_set containers;
  entry_cursor cursor;
  size_t entry_count; /* in the pool */
  size_t passes;      /* over the ephemerons, in this cycle */
  finalizers finalizers;
  cycle_phase phase;
  size_t used_words; /* by objects, dead or alive */
  size_t threshold;  /* the use at which allocation starts a cycle */
  uint64_t steps;
  uint64_t cycles;
} incremental;

/* `self` must then stay where it is. With GH_NO_GHOST, `host` is never used and can be NULL. */
void incremental_create(incremental *self, incremental_memory memory, incremental_policy policy,
                        const root_set *roots, finalizer_setup finalizing, struct gh_host *host);

/* A zeroed plain object, with one of `extents` for each dimension. NULL if even a collection leaves
 * no room for it; the heap is then as usable as before. */
object *incremental_allocate(incremental *self, const descriptor *type, const uint32_t *extents);

/* The same for a container, of at most UINT32_MAX - TAIL_RECORDS elements. */
object *incremental_allocate_container(incremental *self, const descriptor *type, uint32_t elements,
                                       unsigned weakness);

/* Whether there is a spare entry, after a collection if need be. */
bool incremental_find_spare_entry(incremental *self);

/* Starts a cycle, or takes it further. True if that ended it. */
bool incremental_step(incremental *self);

/* Frees all that is dead now, but for what finalizers need. */
void incremental_collect(incremental *self);

/* Has the program's hook called once for the object, after it dies. False if there is no room. */
bool incremental_attach_finalizer(incremental *self, object *target);
void incremental_drain(incremental *self);

/* Runs every finalizer that is left. After that the collector's memory can be given up. */
void incremental_shut_down(incremental *self);

#endif
