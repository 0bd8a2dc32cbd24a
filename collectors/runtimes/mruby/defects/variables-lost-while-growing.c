/* An object's table of instance variables takes its new size before it has its new storage. If that
 * is refused once, the collection that follows misses the variables, and frees their values. */
#include "state.h"

#include <mruby/data.h>
#include <mruby/variable.h>

static bool value_was_freed;

static void note_end(mrb_state *state, void *payload) {
  (void)state, (void)payload;
  value_was_freed = true;
}

static mrb_value add_variables(mrb_state *state, void *object) {
  for (const char *name = "bcdefgh"; *name; name++)
    mrb_iv_set(state, mrb_obj_value(object), mrb_intern(state, name, 1), mrb_true_value());
  return mrb_nil_value();
}

bool shows_defect(void) {
  static const mrb_data_type type = {"value", note_end};
  mrb_state *state = open_state();
  struct RBasic *object = mrb_obj_alloc(state, MRB_TT_OBJECT, state->object_class);
  int height = mrb_gc_arena_save(state);
  mrb_iv_set(state, mrb_obj_value(object), mrb_intern_lit(state, "a"),
             mrb_obj_value(mrb_data_object_alloc(state, state->object_class, NULL, &type)));
  mrb_gc_arena_restore(state, height);
  starve(state, add_variables, object, 0, 1);
  return value_was_freed;
}
