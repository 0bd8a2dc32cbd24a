/* If memory runs out while the built-in objects are being made, there is no error object to throw
 * yet. Making one fails in the same way, until the C stack overflows. */
#include "heap.h"

enum { MOST_GRANTED = 1000, STRIDE = 100 };

static void start_with_little_memory(void) {
  for (size_t granted = 0; granted <= MOST_GRANTED; granted += STRIDE) {
    refuse_requests(granted, SIZE_MAX);
    duk_destroy_heap(create_heap());
  }
}

bool shows_defect(void) {
  return crashes(start_with_little_memory);
}
