/* One refusal while mruby loads its library sets off a collection that frees what is in use: the
 * methods of a table that is growing, or an environment that is leaving the stack. */
#include "state.h"

static size_t granted;

static void *count_request(mrb_state *state, void *block, size_t bytes, void *context) {
  granted += bytes > 0;
  return reallocate(state, block, bytes, context);
}

static void start_and_end(void) {
  refuse_requests(granted, 1);
  mrb_close(mrb_open_core(reallocate, NULL));
}

bool shows_defect(void) {
  mrb_close(mrb_open_core(count_request, NULL));
  while (granted-- > 0)
    if (crashes(start_and_end))
      return true;
  return false;
}
