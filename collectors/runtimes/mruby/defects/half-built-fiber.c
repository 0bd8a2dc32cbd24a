/* A new fiber points to its context before that has a call stack. If a request is refused once in
 * between, the collection that follows reads the missing call stack. */
#include "state.h"

#include <mruby/compile.h>

static mrb_value make_fiber(mrb_state *state, void *block) {
  return mrb_funcall_with_block(state, mrb_obj_value(mrb_class_get(state, "Fiber")),
                                mrb_intern_lit(state, "new"), 0, NULL, mrb_obj_value(block));
}

static void refuse_stack(void) {
  mrb_state *state = open_state();
  starve(state, make_fiber, mrb_ptr(mrb_load_string(state, "-> {}")), 1, 1);
}

bool shows_defect(void) {
  return crashes(refuse_stack);
}
