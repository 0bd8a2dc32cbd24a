/* Loads and peeks, which work on the roots' own stack and need no memory of the collector's. What
 * was peeked at stays there. A view's handle is its slot and its type, which saves asking again. */
#include "heap.h"

enum { TYPE_BITS = 4 };

static int slot_of(gh_view object) {
  return (int)(object.handle >> TYPE_BITS);
}

static int type_of(gh_view object) {
  return (int)(object.handle & ((1U << TYPE_BITS) - 1));
}

static gh_view view_at(lua_State *state, int slot, int type) {
  return (gh_view){(uintptr_t)lua_topointer(state, slot),
                   (uintptr_t)slot << TYPE_BITS | (uintptr_t)type};
}

/* Each push_ function returns the type of what it pushed, or LUA_TNONE if that was nothing. */
static int push_metatable(const lua_heap *heap, int object) {
  if (!lua_getmetatable(heap->roots, object))
    return LUA_TNONE;
  bool is_plain = heap->plain_metatable && lua_topointer(heap->roots, -1) == heap->plain_metatable;
  return is_plain ? LUA_TNIL : LUA_TTABLE;
}

static int push_field(lua_State *state, gh_view object, int number) {
  int slot = slot_of(object);
  switch (type_of(object)) {
  case LUA_TTABLE:
    return lua_rawgeti(state, slot, number);
  case LUA_TUSERDATA:
#if LUA_VERSION_NUM >= 504
    return lua_getiuservalue(state, slot, number);
#else
    return lua_getuservalue(state, slot);
#endif
  case LUA_TFUNCTION:
    return lua_getupvalue(state, slot, number) ? lua_type(state, -1) : LUA_TNONE;
  case LUA_TTHREAD:
    lua_pushvalue(lua_tothread(state, slot), number);
    lua_xmove(lua_tothread(state, slot), state, 1);
    return lua_type(state, -1);
  default:
    return LUA_TNONE;
  }
}

static int push_place(const lua_heap *heap, gh_view object, gh_access access, uint32_t index) {
  if (access == GH_FIELD)
    return push_field(heap->roots, object, (int)index + 1);
  if (access == GH_EDGE)
    return push_metatable(heap, slot_of(object));
  lua_pushvalue(heap->roots, index_of(index));
  return lua_rawget(heap->roots, slot_of(object));
}

/* Takes the key on top, and pushes the next entry keyed by an object. Returns the key's type. */
static int push_next_entry(lua_State *state, int table) {
  for (; lua_next(state, table); lua_pop(state, 1)) {
    int type = lua_type(state, -2);
    if (type != LUA_TNUMBER && type != LUA_TSTRING)
      return type;
  }
  return LUA_TNONE;
}

static void take_result(lua_heap *heap, gh_slot target, int type) {
  if (type <= LUA_TNIL)
    lua_pushnil(heap->roots);
  lua_replace(heap->roots, index_of(target));
  end_peeks(heap);
}

void load(void *heap, gh_slot target, gh_place place) {
  take_result(heap, target,
              push_place(heap, peek_root(heap, place.slot), place.access, place.index));
}

void load_key(void *self, gh_slot target, gh_slot holder, uint32_t number) {
  lua_heap *heap = self;
  int type;
  lua_pushnil(heap->roots);
  do {
    type = push_next_entry(heap->roots, index_of(holder));
    lua_pop(heap->roots, type != LUA_TNONE);
  } while (type != LUA_TNONE && number-- > 0);
  take_result(heap, target, type);
}

static void make_room(lua_heap *heap) {
  heap->making_room = true;
  if (lua_checkstack(heap->roots, 2 * SCRATCH_SLOTS))
    heap->room = heap->top + 2 * SCRATCH_SLOTS;
  else
    heap->host->give_up(heap->host, "the heap has more pointers than Lua's stack has slots");
  heap->making_room = false;
}

/* The value above those kept so far stays on the stack too. */
static gh_view keep(lua_heap *heap, int type) {
  if (++heap->top + SCRATCH_SLOTS > heap->room)
    make_room(heap);
  return view_at(heap->roots, heap->top, type);
}

gh_view peek_root(void *self, gh_slot slot) {
  lua_heap *heap = self;
  int type = lua_type(heap->roots, index_of(slot));
  return type == LUA_TNIL ? (gh_view){0} : view_at(heap->roots, index_of(slot), type);
}

gh_view peek_field(void *self, gh_view object, gh_access access, uint32_t index) {
  lua_heap *heap = self;
  int type = push_place(heap, object, access, index);
  if (type == LUA_TNIL)
    lua_settop(heap->roots, heap->top);
  return type <= LUA_TNIL ? (gh_view){0} : keep(heap, type);
}

bool peek_entry(void *self, gh_view object, gh_view *key, gh_view *value) {
  lua_heap *heap = self;
  if (!*has_had_keys(heap, object.address) || type_of(object) != LUA_TTABLE)
    return false;
  if (key->handle)
    lua_pushvalue(heap->roots, slot_of(*key));
  else
    lua_pushnil(heap->roots);
  int type = push_next_entry(heap->roots, slot_of(object));
  if (type == LUA_TNONE)
    return false;
  *key = keep(heap, type);
  *value = keep(heap, lua_type(heap->roots, -1));
  return true;
}

void end_peeks(void *self) {
  lua_heap *heap = self;
  heap->top = heap->root_count;
  lua_settop(heap->roots, heap->top);
}
