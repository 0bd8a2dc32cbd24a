/* Making the collector work. */
#include "heap.h"

/* The ratio of 1 gives the smallest step, of ten pointers. */
void set_mode(mrb_state *state, bool generational) {
  mrb_value collector = mrb_obj_value(mrb_module_get(state, "GC"));
  mrb_funcall(state, collector, "step_ratio=", 1, mrb_fixnum_value(1));
  mrb_funcall(state, collector, "generational_mode=", 1, mrb_bool_value(generational));
}

static void change_mode(mruby_heap *heap, mrb_state *state, const operands *given) {
  heap->may_have_swept = true;
  set_mode(state, given->choice);
}

void go_incremental(void *heap) {
  perform(heap, change_mode, &(operands){.choice = false});
}

void go_generational(void *heap) {
  perform(heap, change_mode, &(operands){.choice = true});
}

/* A sweep asks for memory to close a dead fiber's variables, so collecting too is a job. */
static void collect_fully(mruby_heap *heap, mrb_state *state, const operands *given) {
  (void)given;
  heap->may_have_swept = true;
  mrb_full_gc(state);
}

void collect(void *heap) {
  perform(heap, collect_fully, NULL);
}

/* A hundred steps of each cycle go on mruby's own classes, which no trace can tell apart. */
static void take_step(mruby_heap *heap, mrb_state *state, const operands *given) {
  (void)given;
  const mrb_gc *gc = &state->gc;
  heap->may_have_swept = true;
  do {
    mrb_incremental_gc(state);
  } while (gc->state == MRB_GC_STATE_MARK && gc->gray_list && !is_enrolled(gc->gray_list));
}

bool step(void *self) {
  mruby_heap *heap = self;
  return perform(heap, take_step, NULL) && heap->state->gc.state == MRB_GC_STATE_ROOT;
}
