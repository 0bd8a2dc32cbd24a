/* If the storage for an object's first instance variable is refused, its table still counts that
 * storage, and the next store goes through a null pointer. */
#include "state.h"

#include <mruby/variable.h>

static mrb_value set_variable(mrb_state *state, void *object) {
  mrb_iv_set(state, mrb_obj_value(object), mrb_intern_lit(state, "a"), mrb_true_value());
  return mrb_nil_value();
}

static void store_again(void) {
  mrb_state *state = open_state();
  struct RBasic *object = mrb_obj_alloc(state, MRB_TT_OBJECT, state->object_class);
  starve(state, set_variable, object, 1, 2);
  set_variable(state, object);
}

bool shows_defect(void) {
  return crashes(store_again);
}
