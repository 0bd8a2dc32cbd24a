/* A WeakMap holds its values strongly for as long as their keys live, so an entry whose value leads
 * to its key is never collected. A WeakRef may keep its target for a while, so a key with another
 * value must be seen to go. */
#include "lend.h"

bool shows_defect(void) {
  JSContext *context = new_context();
  evaluate(context, "var map = new WeakMap, key = {}, other = {};"
                    "var watch = new WeakRef(key), control = new WeakRef(other);"
                    "map.set(key, {key}); map.set(other, {}); key = other = null");
  for (int i = 0; i < 10; i++)
    JS_RunGC(JS_GetRuntime(context));
  return JS_IsObject(evaluate(context, "control.deref() ? null : watch.deref()"));
}
