/* To enter some exception handlers, the interpreter makes an integer. If that is refused, it looks
 * for a handler again, and finds the same one. The import system, which a start runs, has such. */
#include "interpreter.h"

enum { FEWEST_GRANTED = 7000, MOST_GRANTED = 14000, STRIDE = 700 };

static size_t granted;

static void start_with_little_memory(void) {
  refuse_requests(granted, SIZE_MAX);
  start_interpreter();
}

/* A process's first start aborts on purpose if it fails early, so this is the second. */
bool shows_defect(void) {
  start_interpreter();
  Py_FinalizeEx();
  for (granted = FEWEST_GRANTED; granted <= MOST_GRANTED; granted += STRIDE)
    if (crashes(start_with_little_memory))
      return true;
  return false;
}
