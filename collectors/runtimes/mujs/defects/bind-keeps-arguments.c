/* Function.prototype.bind makes the bound function the `constructor` of its target's prototype. So
 * the last arguments that were bound to a function live as long as that function does. */
#include "lend.h"

static void note_end(js_State *state, void *ended) {
  (void)state;
  *(bool *)ended = true;
}

bool shows_defect(void) {
  bool ended = false;
  js_State *state = js_newstate(lend, NULL, 0);
  js_pushnull(state);
  js_newuserdata(state, "argument", &ended, note_end);
  js_setglobal(state, "argument");
  js_dostring(state, "function target() {} target.bind(null, argument); argument = null");
  js_gc(state, 0);
  return !ended;
}
