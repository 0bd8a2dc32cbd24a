/* A property is allocated before its name, and is lost if there is no memory for the name. */
#include "lend.h"

static void set_new_property(js_State *state) {
  if (js_try(state))
    return;
  js_setglobal(state, "unheard-of");
  js_endtry(state);
}

bool shows_defect(void) {
  js_State *state = js_newstate(lend, NULL, 0);
  js_pushnull(state);
  refuse_requests(1, 1);
  set_new_property(state);
  js_freestate(state);
  return count_live_blocks() > 0;
}
