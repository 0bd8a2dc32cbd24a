/* When bind cannot allocate the bound function's data, it frees the function, whose finalizer reads
 * that data through a null pointer. */
#include "lend.h"

static void bind_itself(void) {
  JSContext *context = new_context();
  JSValue bind = evaluate(context, "Function.prototype.bind");
  refuse_one();
  JS_Call(context, bind, bind, 0, NULL);
}

bool shows_defect(void) {
  return some_refusal_crashes(bind_itself, 8);
}
