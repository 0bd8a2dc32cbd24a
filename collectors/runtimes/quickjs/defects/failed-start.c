/* A context that runs out of memory while it is being made is not undone in full. Freeing its
 * runtime then meets a freed context or a leaked object. */
#include "lend.h"

static void start_and_stop(void) {
  JSRuntime *runtime = new_runtime();
  refuse_one();
  JSContext *context = JS_NewContext(runtime);
  if (context)
    JS_FreeContext(context);
  JS_FreeRuntime(runtime);
}

bool shows_defect(void) {
  return some_refusal_crashes(start_and_stop, 1000);
}
