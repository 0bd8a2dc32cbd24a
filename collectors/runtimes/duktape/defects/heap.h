/* A heap on the probes' allocator. */
#ifndef RUNTIMES_DUKTAPE_DEFECTS_HEAP_H
#define RUNTIMES_DUKTAPE_DEFECTS_HEAP_H

#include "probe.h"

#include <duktape.h>

static inline void *reallocate(void *context, void *block, duk_size_t bytes) {
  (void)context;
  return probe_reallocate(block, bytes);
}

static inline void *allocate(void *context, duk_size_t bytes) {
  return reallocate(context, NULL, bytes);
}

static inline void release(void *context, void *block) {
  reallocate(context, block, 0);
}

static inline duk_context *create_heap(void) {
  return duk_create_heap(allocate, reallocate, release, NULL, NULL);
}

#endif
