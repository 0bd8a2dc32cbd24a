/* Finalizers are called on the first thread, which cannot take a call while it has resumed another.
 * So an object that dies in a coroutine is freed without its finalizer. */
#include "heap.h"

bool shows_defect(void) {
  duk_context *context = create_heap();
  duk_eval_string(context,
                  "var runs = 0, object = {}, control = {};"
                  "function count() { runs++; }"
                  "Duktape.fin(object, count); Duktape.fin(control, count); control = null;"
                  "Duktape.Thread.resume(new Duktape.Thread(function () { object = null; }));"
                  "Duktape.gc(); Duktape.gc(); runs");
  return duk_get_int(context, -1) == 1;
}
