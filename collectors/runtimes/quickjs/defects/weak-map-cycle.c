/* A WeakMap holds its values strongly for as long as their keys live, so an entry whose value leads
 * to its key is never collected. */
#include "lend.h"

bool shows_defect(void) {
  JSContext *context = new_context();
  evaluate(context, "var map = new WeakMap, key = {}, watch = new WeakRef(key);"
                    "map.set(key, {key}); key = null");
  for (int i = 0; i < 10; i++)
    JS_RunGC(JS_GetRuntime(context));
  return JS_IsObject(evaluate(context, "watch.deref()"));
}
