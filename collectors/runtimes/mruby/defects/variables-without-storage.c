/* If new storage for an object's instance variables is refused, its table still takes the new size.
 * The next store then goes through a null pointer, or else the variables that it had are lost. */
#include "state.h"

#include <mruby/variable.h>

static mrb_value set_variables(mrb_state *state, void *object) {
  for (const char *name = "abcdefgh"; *name; name++)
    mrb_iv_set(state, mrb_obj_value(object), mrb_intern(state, name, 1), mrb_true_value());
  return mrb_nil_value();
}

static mrb_value starve_object(mrb_state *state, size_t granted) {
  struct RBasic *object = mrb_obj_alloc(state, MRB_TT_OBJECT, state->object_class);
  starve(state, set_variables, object, granted, 2);
  return mrb_obj_value(object);
}

static void store_after_no_storage(void) {
  mrb_state *state = open_state();
  set_variables(state, mrb_ptr(starve_object(state, 1)));
}

static bool loses_first_variable(void) {
  mrb_state *state = open_state();
  return !mrb_true_p(mrb_iv_get(state, starve_object(state, 2), mrb_intern_lit(state, "a")));
}

bool shows_defect(void) {
  return crashes(store_after_no_storage) && loses_first_variable();
}
