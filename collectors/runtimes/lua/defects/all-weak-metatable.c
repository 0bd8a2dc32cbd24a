/* A table that is weak in keys and values is scanned only once in a cycle, so a metatable that it
 * gains later in that cycle is freed while in use. */
#include "probe.h"

#include <lua.h>

enum { MOST_STEPS = 30 };

static void *reallocate(void *context, void *block, size_t old_bytes, size_t bytes) {
  (void)context;
  (void)old_bytes;
  return probe_reallocate(block, bytes);
}

static void push_all_weak_table(lua_State *state) {
  lua_newtable(state);
  lua_pushliteral(state, "kv");
  lua_setfield(state, -2, "__mode");
  lua_pushvalue(state, -1);
  lua_setmetatable(state, -2);
}

static bool loses_metatable_after(int steps) {
  lua_State *state = lua_newstate(reallocate, NULL);
  lua_gc(state, LUA_GCSTOP);
  lua_gc(state, LUA_GCINC, 0, 0, 1);
  push_all_weak_table(state);
  for (int i = 0; i < steps; i++)
    lua_gc(state, LUA_GCSTEP, 0);
  lua_newtable(state);
  const void *metatable = lua_topointer(state, -1);
  lua_setmetatable(state, -2);
  while (!lua_gc(state, LUA_GCSTEP, 0)) {
  }
  return was_freed(metatable);
}

bool shows_defect(void) {
  for (int steps = 0; steps <= MOST_STEPS; steps++)
    if (loses_metatable_after(steps))
      return true;
  return false;
}
