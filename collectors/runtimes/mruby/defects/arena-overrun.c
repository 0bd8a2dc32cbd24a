/* The arena's capacity is raised before the reallocation that then fails, so the next root is
 * written past its end. */
#include "state.h"

static mrb_value add_root(mrb_state *state, void *context) {
  (void)context;
  mrb_gc_protect(state, mrb_top_self(state));
  return mrb_nil_value();
}

bool shows_defect(void) {
  mrb_state *state = open_state();
  fill_arena(state);
  starve(state, add_root, NULL, 0, 2);
  add_root(state, NULL);
  return memory_was_damaged();
}
