/* Making the collector work, which is where the versions of Lua differ most. */
#include "heap.h"

enum { BIG_STEP_KIB = 8, NO_PAUSE = 100 };

#if LUA_VERSION_NUM >= 505

/* The smallest step is the work for one word. With less, a step is a whole cycle. */
static void tune(lua_State *state, bool eager) {
  lua_gc(state, LUA_GCPARAM, LUA_GCPSTEPSIZE, (int)sizeof(void *));
  lua_gc(state, LUA_GCPARAM, LUA_GCPSTEPMUL, 100);
  if (eager)
    lua_gc(state, LUA_GCPARAM, LUA_GCPPAUSE, NO_PAUSE);
}

static bool take_step(lua_State *state, uint32_t kib) {
  return lua_gc(state, LUA_GCSTEP, (size_t)kib * 1024);
}

#else

/* Lua 5.3 has one size of step. In 5.4 the smallest is 1, since 0 leaves it unchanged. */
static void tune(lua_State *state, bool eager) {
#if LUA_VERSION_NUM >= 504
  lua_gc(state, LUA_GCINC, 0, 0, 1);
#endif
  if (eager)
    lua_gc(state, LUA_GCSETPAUSE, NO_PAUSE);
}

static bool take_step(lua_State *state, uint32_t kib) {
  return lua_gc(state, LUA_GCSTEP, (int)kib);
}

#endif

/* Collecting runs finalizers, whose errors Lua 5.3 passes on, so it too is a job. By design, 5.3
 * keeps the values of a dead coroutine's open upvalues for one more cycle. */
static bool collect_fully(lua_heap *heap, lua_State *state, operands *given) {
  (void)given;
  if (LUA_VERSION_NUM < 504 && heap->has_open_upvalues) {
    heap->has_open_upvalues = false;
    lua_gc(state, LUA_GCCOLLECT, 0);
  }
  lua_gc(state, LUA_GCCOLLECT, 0);
  return true;
}

void collect(void *heap) {
  perform(heap, collect_fully, NULL);
}

/* In generational mode a step is a whole minor collection. */
static bool work(lua_heap *heap, lua_State *state, operands *given) {
  given->choice = take_step(state, given->length) || heap->generational;
  return true;
}

bool step(void *heap) {
  operands ended = {0};
  perform(heap, work, &ended);
  return ended.choice;
}

/* As if this much had been allocated. In generational mode it can be a major collection. */
void big_step(void *heap) {
  perform(heap, work, &(operands){.length = BIG_STEP_KIB});
}

#if LUA_VERSION_NUM >= 504

static void change_mode(lua_heap *heap, bool generational) {
  lua_gc(heap->running, generational ? LUA_GCGEN : LUA_GCINC, 0, 0, 0);
  heap->generational = generational;
}

void go_incremental(void *heap) {
  change_mode(heap, false);
}

void go_generational(void *heap) {
  change_mode(heap, true);
}

#endif

void set_pace(lua_heap *heap) {
  const uint64_t *settings = heap->host->settings;
  if (settings[PACE] == MANUAL)
    lua_gc(heap->running, LUA_GCSTOP, 0);
  tune(heap->running, settings[PACE] == EAGER);
#if LUA_VERSION_NUM >= 504
  change_mode(heap, settings[MODE]);
#endif
}
