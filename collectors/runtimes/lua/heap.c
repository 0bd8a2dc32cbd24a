/* A heap's start and end, its roots, and protected calls. */
#include "heap.h"

#include <lauxlib.h>

/* Growing a stack changes the collector's pace, so peeks have some room from the start. */
enum { PEEK_ROOM = 200, MOST_ROOTS = 990000 };

/* A step of Lua 5.3 marks thousands of bytes. The main thread is marked last, so a stack this long
 * gives a pause between the last of the trace's objects and the end of marking. */
enum { MAIN_ROOM = LUA_VERSION_NUM < 504 ? 160 : LUA_MINSTACK };

typedef struct call {
  job *body;
  operands *given;
  bool done;
} call;

lua_heap *heap_of(lua_State *state) {
  void *heap;
  lua_getallocf(state, &heap);
  return heap;
}

static void *lend(void *self, void *block, size_t old_bytes, size_t bytes) {
  lua_heap *heap = self;
  gh_host *host = heap->host;
  void *lent = (heap->making_room ? host->reallocate_surely : host->reallocate)(host, block, bytes);
  if (!block && (int)old_bytes == heap->birth.type)
    heap->birth.block = lent;
  return lent;
}

static int run_job(lua_State *state) {
  call *self = lua_touserdata(state, 1);
  lua_pop(state, 1);
  self->done = self->body(heap_of(state), state, self->given);
  return 0;
}

gh_error_kind attempt(lua_heap *heap, job *body, operands *given) {
  call self = {body, given};
  lua_pushcfunction(heap->running, run_job);
  lua_pushlightuserdata(heap->running, &self);
  int status = lua_pcall(heap->running, 1, 0, 0);
  if (status == LUA_OK)
    return self.done ? 0 : GH_NO_ROOM;
  lua_pop(heap->running, 1);
  return status == LUA_ERRMEM ? GH_NO_ROOM : GH_RUNTIME_ERROR;
}

void perform(lua_heap *heap, job *body, operands *given) {
  gh_error_kind error = attempt(heap, body, given);
  if (error)
    heap->host->fail(heap->host, error);
}

void push_root(lua_heap *heap, gh_slot slot) {
  lua_pushvalue(heap->roots, index_of(slot));
  lua_xmove(heap->roots, heap->running, 1);
}

void pop_root(lua_heap *heap, gh_slot slot) {
  lua_xmove(heap->running, heap->roots, 1);
  lua_replace(heap->roots, index_of(slot));
}

void copy(void *heap, gh_slot target, gh_slot source) {
  lua_copy(((lua_heap *)heap)->roots, index_of(source), index_of(target));
}

bool push_chunk(lua_State *state, const char *source) {
  if (lua_rawgetp(state, LUA_REGISTRYINDEX, source) != LUA_TNIL)
    return true;
  lua_pop(state, 1);
  int status = luaL_loadstring(state, source);
  if (status == LUA_ERRMEM)
    return false;
  if (status != LUA_OK)
    lua_error(state);
  lua_pushvalue(state, -1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, source);
  return true;
}

static bool make_roots(lua_heap *heap, lua_State *state, operands *given) {
  (void)given;
  set_pace(heap);
  heap->roots = lua_newthread(state);
  lua_rawsetp(state, LUA_REGISTRYINDEX, heap);
  if (!lua_checkstack(heap->roots, heap->room))
    return false;
  lua_settop(heap->roots, heap->root_count);
  return true;
}

void *open_heap(gh_host *host) {
  if (host->register_count > MOST_ROOTS) {
    host->give_up(host, "there are more registers than Lua's stack has slots");
    return NULL;
  }
  int roots = (int)host->register_count;
  lua_heap *heap = host->reallocate_surely(host, NULL, sizeof *heap);
  *heap = (lua_heap){.host = host, .root_count = roots, .top = roots, .room = roots + PEEK_ROOM};
#if LUA_VERSION_NUM >= 505
  heap->running = lua_newstate(lend, heap, 0);
#else
  heap->running = lua_newstate(lend, heap);
#endif
  if (heap->running && lua_checkstack(heap->running, MAIN_ROOM) && !attempt(heap, make_roots, NULL))
    return heap;
  shut_down(heap);
  return NULL;
}

void shut_down(void *self) {
  lua_heap *heap = self;
  if (heap->running)
    lua_close(heap->running);
  heap->host->reallocate(heap->host, heap->finalizables, 0);
  heap->host->reallocate(heap->host, heap, 0);
}
