/* What a collector says about itself from inside a collection, and its planted faults. These are
 * claims that the checker tests; none of them reads ghost state. With GH_NO_GHOST defined, they
 * leave nothing in the object code and their arguments are not evaluated. */
#ifndef GHOSTHEAP_GHOST_H
#define GHOSTHEAP_GHOST_H

#include <ghostheap/plugin.h>

#ifdef GH_NO_GHOST
#define GH_GHOST_ENABLED 0
#else
#define GH_GHOST_ENABLED 1
#endif

#define GH_GHOST_CALL(call) (GH_GHOST_ENABLED ? (call) : (void)0)

/* Tracing starts for the objects from `start` up to `end`. All the others are in r2 at once. */
#define GH_BEGIN_TRACING(host, start, end)                                                         \
  GH_GHOST_CALL((host)->begin_tracing(host, (uintptr_t)(start), (uintptr_t)(end)))

/* The object at `from` in r1 is now at `to` in r2. */
#define GH_MOVE(host, from, to)                                                                    \
  GH_GHOST_CALL((host)->move(host, (uintptr_t)(from), (uintptr_t)(to)))

/* The object joins r2 where it is. */
#define GH_REACH(host, object) GH_MOVE(host, object, object)

/* r2 becomes toAbs. What was not reached is dead from here on, even if it is swept later. */
#define GH_END_TRACING(host) GH_GHOST_CALL((host)->end_tracing(host))

/* r2 is discarded. */
#define GH_ABORT_TRACING(host) GH_GHOST_CALL((host)->abort_tracing(host))

/* The object is freed without having been traced, as by reference counting. */
#define GH_RELEASE(host, object) GH_GHOST_CALL((host)->release(host, (uintptr_t)(object)))

/* A weak field or edge of the object is now nil. The object is in r2 or r1. */
#define GH_CLEAR(host, object, access, index)                                                      \
  GH_GHOST_CALL((host)->clear(host, (uintptr_t)(object), access, (uintptr_t)(index)))

/* The entry under this key is gone. A key that is dead has an address only until tracing ends. */
#define GH_CLEAR_ENTRY(host, object, key) GH_CLEAR(host, object, GH_KEY, key)

/* Whether this request for memory is to fail, for a collector with the trait GH_FALLIBLE. */
#define GH_REFUSES(host) (GH_GHOST_ENABLED && (host)->refuses(host))

/* Whether to collect in this allocation, for a collector with the trait GH_HEEDS_URGING. */
#define GH_URGES_COLLECTION(host) (GH_GHOST_ENABLED && (host)->urges_collection(host))

/* Evaluates the invariants that are tied to this entry of `checkpoints`. */
#define GH_CHECKPOINT(host, index) GH_GHOST_CALL((host)->checkpoint(host, index))

/* Whether this entry of `faults` is switched on. */
#define GH_FAULT(host, index) (GH_GHOST_ENABLED && (host)->fault == (uint32_t)(index))

#endif
