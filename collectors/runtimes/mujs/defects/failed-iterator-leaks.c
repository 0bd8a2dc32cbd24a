/* An iterator lists an object's names before it takes the list as its own, so the list is lost if
 * memory runs out part of the way. */
#include "lend.h"

static void push_iterator(js_State *state) {
  if (js_try(state))
    return;
  js_pushiterator(state, -1, 1);
  js_endtry(state);
}

bool shows_defect(void) {
  js_State *state = js_newstate(lend, NULL, 0);
  js_dostring(state, "var pair = {a: 1, b: 2}");
  js_getglobal(state, "pair");
  refuse_requests(2, 1);
  push_iterator(state);
  js_freestate(state);
  return count_live_blocks() > 0;
}
