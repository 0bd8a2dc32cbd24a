/* JS_SetPrototype counts the new prototype before it copies a shared shape, and keeps that count
 * if there is no memory for the copy. */
#include "lend.h"

bool shows_defect(void) {
  JSContext *context = new_context();
  JSValue object = JS_NewObject(context);
  JSValue prototype = JS_NewObject(context);
  refuse_requests(0, 1);
  bool failed = JS_SetPrototype(context, object, prototype) < 0;
  JS_FreeValue(context, object);
  JS_FreeValue(context, prototype);
  JS_RunGC(JS_GetRuntime(context));
  return failed && !was_freed(JS_VALUE_GET_PTR(prototype));
}
