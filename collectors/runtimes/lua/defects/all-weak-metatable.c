/* A table that is weak in keys and values is scanned only once in a cycle, so a metatable that it
 * gains later in that cycle is freed while in use. */
#include "state.h"

/* A step of Lua 5.3 is long, and ends before marking does only after a large table. */
enum { MOST_STEPS = 30, BALLAST = 200 };

static void push_all_weak_table(lua_State *state) {
  lua_newtable(state);
  lua_pushliteral(state, "kv");
  lua_setfield(state, -2, "__mode");
  lua_pushvalue(state, -1);
  lua_setmetatable(state, -2);
}

static bool loses_metatable_after(int steps) {
  lua_State *state = open_state();
  lua_createtable(state, BALLAST, 0);
  push_all_weak_table(state);
  for (int i = 0; i < steps; i++)
    step(state);
  lua_newtable(state);
  const void *metatable = lua_topointer(state, -1);
  lua_setmetatable(state, -2);
  while (!step(state)) {
  }
  return was_freed(metatable);
}

bool shows_defect(void) {
  for (int steps = 0; steps <= MOST_STEPS; steps++)
    if (loses_metatable_after(steps))
      return true;
  return false;
}
