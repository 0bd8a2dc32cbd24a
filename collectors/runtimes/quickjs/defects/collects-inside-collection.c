/* When a collection has no memory to queue a FinalizationRegistry's callback, it throws. Making the
 * error object starts a second collection, which frees the entry that the first is working on. */
#include "lend.h"

static void collect_short_of_memory(void) {
  JSContext *context = new_context();
  evaluate(context, "var registry = new FinalizationRegistry(() => {}); registry.register({}, 0)");
  JS_SetGCThreshold(JS_GetRuntime(context), 0);
  refuse_requests(0, 1);
  JS_RunGC(JS_GetRuntime(context));
}

bool shows_defect(void) {
  return crashes(collect_short_of_memory);
}
