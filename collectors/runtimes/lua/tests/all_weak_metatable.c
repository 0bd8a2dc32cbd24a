/* Prints whether this Lua has the all-weak metatable defect: "present" or "absent". It uses Lua's
 * API and nothing of ghostheap's.
 *
 * A table that is weak in keys and values is scanned only once in a cycle, so a metatable that it
 * gains later in that cycle is freed while in use. Lua 5.5.0 has the fix. */
#include <lua.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_STEPS = 30 };

typedef struct watch {
  const void *block;
  bool freed;
} watch;

static void *reallocate(void *context, void *block, size_t old_bytes, size_t bytes) {
  (void)old_bytes;
  watch *metatable = context;
  if (bytes > 0)
    return realloc(block, bytes);
  metatable->freed |= block && block == metatable->block;
  free(block);
  return NULL;
}

static void push_all_weak_table(lua_State *state) {
  lua_newtable(state);
  lua_pushliteral(state, "kv");
  lua_setfield(state, -2, "__mode");
  lua_pushvalue(state, -1);
  lua_setmetatable(state, -2);
}

static bool loses_metatable_after(int steps) {
  watch metatable = {0};
  lua_State *state = lua_newstate(reallocate, &metatable);
  lua_gc(state, LUA_GCSTOP);
  lua_gc(state, LUA_GCINC, 0, 0, 1);
  push_all_weak_table(state);
  for (int i = 0; i < steps; i++)
    lua_gc(state, LUA_GCSTEP, 0);
  lua_newtable(state);
  metatable.block = lua_topointer(state, -1);
  lua_setmetatable(state, -2);
  while (!lua_gc(state, LUA_GCSTEP, 0)) {
  }
  bool lost = metatable.freed;
  lua_close(state);
  return lost;
}

int main(void) {
  bool present = false;
  for (int steps = 0; steps <= MOST_STEPS; steps++)
    present |= loses_metatable_after(steps);
  puts(present ? "present" : "absent");
  return 0;
}
