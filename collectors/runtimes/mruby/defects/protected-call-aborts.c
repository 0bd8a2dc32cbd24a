/* mrb_protect_error roots the error that it caught once its protection has ended. If the arena is
 * full and cannot grow, that raises again, and nothing catches it. */
#include "state.h"

#include <stdint.h>

static mrb_value ask_for_memory(mrb_state *state, void *context) {
  (void)context;
  mrb_free(state, mrb_malloc(state, 1));
  return mrb_nil_value();
}

static void fail_with_a_full_arena(void) {
  mrb_state *state = open_state();
  fill_arena(state);
  starve(state, ask_for_memory, NULL, 0, SIZE_MAX);
}

bool shows_defect(void) {
  return crashes(fail_with_a_full_arena);
}
