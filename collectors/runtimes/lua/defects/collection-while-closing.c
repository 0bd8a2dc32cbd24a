/* If a state is closed while it is marking, and a finalizer then collects while another is still to
 * run, that collection never ends. */
#include "state.h"

enum { BALLAST = 200 };

static int collect(lua_State *state) {
  lua_gc(state, LUA_GCCOLLECT, 0);
  return 0;
}

static void push_finalizable(lua_State *state) {
  lua_newtable(state);
  lua_newtable(state);
  lua_pushcfunction(state, collect);
  lua_setfield(state, -2, "__gc");
  lua_setmetatable(state, -2);
}

static void close_while_marking(void) {
  lua_State *state = open_state();
  lua_createtable(state, BALLAST, 0);
  step(state);
  push_finalizable(state);
  push_finalizable(state);
  lua_close(state);
}

bool shows_defect(void) {
  return hangs(close_while_marking);
}
