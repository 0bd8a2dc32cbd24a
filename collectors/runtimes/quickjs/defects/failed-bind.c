/* When bind cannot allocate the bound function's data, it frees the function, whose finalizer reads
 * that data through a null pointer. */
#include "lend.h"

enum { MOST_REQUESTS = 8 };

static void bind_short_of_memory(void) {
  JSContext *context = new_context();
  JSValue bind = evaluate(context, "Function.prototype.bind");
  for (size_t granted = 0; granted < MOST_REQUESTS; granted++) {
    refuse_requests(granted, 1);
    JS_FreeValue(context, JS_Call(context, bind, bind, 0, NULL));
  }
}

bool shows_defect(void) {
  return crashes(bind_short_of_memory);
}
