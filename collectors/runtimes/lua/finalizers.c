/* Lua gives an object a finalizer when it gets a metatable that has __gc, and later calls the __gc
 * of whatever metatable it has by then. So attaching one puts __gc in the object's own metatable
 * and sets that again. An object with none gets a plain one, which loads and peeks take for nil. */
#include "heap.h"

static finalizable *find_record(const lua_heap *heap, const void *object) {
  for (size_t i = heap->finalizable_count; i-- > 0;)
    if (heap->finalizables[i].object == object)
      return &heap->finalizables[i];
  return NULL;
}

/* A record lasts until the next at that address, so a finalizer that runs twice is reported twice.
 * The list doubles when its length is a power of two. */
static void record(lua_heap *heap, finalizable added) {
  finalizable *place = find_record(heap, added.object);
  size_t count = heap->finalizable_count;
  if (!place && (count & (count - 1)) == 0)
    heap->finalizables = heap->host->reallocate_surely(heap->host, heap->finalizables,
                                                       (2 * count + 1) * sizeof added);
  *(place ? place : &heap->finalizables[heap->finalizable_count++]) = added;
}

static int finalize(lua_State *state) {
  lua_heap *heap = heap_of(state);
  const finalizable *found = find_record(heap, lua_topointer(state, 1));
  lua_State *interrupted = heap->running;
  heap->running = state;
  heap->host->finalize(heap->host, found ? found->identity : 0);
  heap->running = interrupted;
  return 0;
}

/* Of the table on top of the stack. */
static void set_finalizer(lua_State *state) {
  lua_pushcfunction(state, finalize);
  lua_setfield(state, -2, "__gc");
}

/* __gc is taken out for the moment. Its key stays, so putting it back cannot fail. */
void set_metatable_only(lua_State *state, int object) {
  int metatable = lua_gettop(state);
  bool has_finalizer = lua_istable(state, -1) && lua_getfield(state, -1, "__gc") != LUA_TNIL;
  lua_settop(state, metatable);
  if (has_finalizer) {
    lua_pushnil(state);
    lua_setfield(state, metatable, "__gc");
  }
  lua_pushvalue(state, metatable);
  lua_setmetatable(state, object);
  if (has_finalizer)
    set_finalizer(state);
  lua_pop(state, 1);
}

static void push_plain_metatable(lua_heap *heap, lua_State *state) {
  if (!heap->plain_metatable) {
    lua_newtable(state);
    const void *made = lua_topointer(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, made);
    heap->plain_metatable = made;
  }
  lua_rawgetp(state, LUA_REGISTRYINDEX, heap->plain_metatable);
}

static bool attach(lua_heap *heap, lua_State *state, operands *given) {
  push_root(heap, given->slot);
  if (!lua_getmetatable(state, 1))
    push_plain_metatable(heap, state);
  set_finalizer(state);
  lua_setmetatable(state, 1);
  record(heap, (finalizable){lua_topointer(state, 1), given->identity});
  return true;
}

void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  perform(heap, attach, &(operands){object, .identity = identity});
}

/* The innermost call is the finalizer's, and the object is its argument. */
void revive(void *self, gh_slot target) {
  lua_heap *heap = self;
  lua_pushvalue(heap->running, 1);
  pop_root(heap, target);
}
