/* Where a program keeps its roots: in static segments, and in a stack of frames. A root holds what
 * a field can, or else an interior pointer: any address from an object's header up to and including
 * the one just past its end. No slot may be described twice. */
#ifndef COLLECTORS_ROOTS_H
#define COLLECTORS_ROOTS_H

#include "pointer_map.h"

#include <stddef.h>

typedef struct segment {
  void **slots;
  size_t count;
  const uint8_t *bitmap; /* bit i % 8 of byte i / 8 is set if slot i is a pointer */
} segment;

typedef struct frame frame;
struct frame {
  frame *caller;
  uintptr_t return_address; /* where this frame's function will go on */
  void *slots[];
};

/* The map of the frames that go on at this address, or at any above it and below the next entry. */
typedef struct call_site {
  uintptr_t return_address;
  pointer_map pointers;
} call_site;

/* The program may change any of this between calls to the collector. */
typedef struct root_set {
  const segment *segments;
  size_t segment_count;
  const call_site *call_sites; /* sorted by address; the first is at or below every frame's */
  size_t call_site_count;
  frame *top_frame;
} root_set;

/* Drops each entry of a sorted table whose map equals the one before. Returns how many are left. */
size_t compress_call_sites(call_site *sites, size_t count, struct gh_host *host);

void visit_roots(const visitor *self, const root_set *roots);

#endif
