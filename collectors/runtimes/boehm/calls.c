/* The circumstances in which the collector is called: on a clean stack of which it scans only its
 * own part and, if the trace says so, with no memory left. */
#include "heap.h"

#include <alloca.h>
#include <string.h>

enum { DEEPEST_CALL_BYTES = 8192, ONE_BLOCK_BYTES = 3000 };

/* A finalizer calls back in, and the frames around it are then still the collector's. */
static bool is_inside;

static __attribute__((noinline)) void scrub_stack(void) {
  explicit_bzero(alloca(DEEPEST_CALL_BYTES), DEEPEST_CALL_BYTES);
}

static void *set_stack_bottom(void *frame) {
  GC_set_stackbottom(NULL, &(struct GC_stack_base){frame});
  return NULL;
}

__attribute__((noinline)) void boehm_call(boehm_work *work, void *argument) {
  bool was_inside = is_inside;
  if (!was_inside)
    GC_call_with_alloc_lock(set_stack_bottom, __builtin_frame_address(0));
  is_inside = true;
  scrub_stack();
  work(argument);
  is_inside = was_inside;
}

typedef struct request {
  boehm_work *work;
  void *argument;
} request;

/* The collector takes no allocator, so it is refused the way that a full machine refuses it: the
 * heap may not grow, and ballast fills every free block. It can still use what it has set aside,
 * and what it can collect. */
static void work_in_a_full_heap(void *argument) {
  const request *refused = argument;
  void **ballast = NULL;
  GC_set_max_heap_size(1);
  GC_disable();
  for (void **block; (block = GC_malloc_atomic_uncollectable(ONE_BLOCK_BYTES)); ballast = block)
    *block = ballast;
  GC_enable();
  refused->work(refused->argument);
  for (void **next; ballast; ballast = next) {
    next = *ballast;
    GC_free(ballast);
  }
  GC_set_max_heap_size(0);
}

void boehm_request(boehm_work *work, void *argument) {
  if (!is_inside && boehm_host->refuses(boehm_host))
    boehm_call(work_in_a_full_heap, &(request){work, argument});
  else
    boehm_call(work, argument);
}
