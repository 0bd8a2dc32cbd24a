/* When there is no memory for an error's backtrace, the new exception frees the error that is still
 * being worked on. */
#include "lend.h"

static void call_nothing(void) {
  JSContext *context = new_context();
  JSValue function = evaluate(context, "() => Object.nothing()");
  refuse_one();
  JS_Call(context, function, JS_UNDEFINED, 0, NULL);
}

bool shows_defect(void) {
  return some_refusal_crashes(call_nothing, 20);
}
