/* The compiler goes on after some requests for memory have failed, and crashes. */
#include "lend.h"

static void compile(void) {
  JSContext *context = new_context();
  refuse_one();
  evaluate(context, "a => [a, 'text', () => a]");
}

bool shows_defect(void) {
  return some_refusal_crashes(compile, 60);
}
