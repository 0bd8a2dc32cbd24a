/* When a flat array must become a tree of properties and there is no memory for that, the array is
 * left with a null tree. The next look-up or collection follows it. */
#include "lend.h"

static void store_past_the_end(js_State *state) {
  if (js_try(state))
    return;
  js_pushnull(state);
  js_setindex(state, 0, 2);
  js_endtry(state);
}

static void collect_after_failed_store(void) {
  js_State *state = js_newstate(lend, NULL, 0);
  js_newarray(state);
  js_pushnull(state);
  js_setindex(state, 0, 0);
  refuse_requests(0, 1);
  store_past_the_end(state);
  js_gc(state, 0);
}

bool shows_defect(void) {
  return crashes(collect_after_failed_store);
}
