/* A built-in method is made at its first use. If there is no memory then, it stays undefined. */
#include "lend.h"

bool shows_defect(void) {
  JSContext *context = new_context();
  JSValue prototype = evaluate(context, "FinalizationRegistry.prototype");
  JSAtom name = JS_NewAtom(context, "register");
  refuse_requests(0, 1);
  JS_GetProperty(context, prototype, name);
  return JS_IsUndefined(JS_GetProperty(context, prototype, name));
}
