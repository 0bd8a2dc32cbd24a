/* Lua, unmodified and through its public API alone. An object is a table, whose field i is the
 * integer key i + 1. Roots are slots of the main stack, which have no barrier that could hide a
 * missing one. A view's handle is a stack slot above them. */
#include <ghostheap/plugin.h>

#include <lua.h>

/* Growing the stack would change the collector's pace, so peeks have room from the start. */
enum { PEEK_ROOM = 200, SCRATCH = 4, MAX_LENGTH = 40, BIG_STEP_KIB = 8 };

enum { METATABLE };
static const gh_edge edges[] = {{.name = "metatable", .sets_weakness = true}};

/* A table of a mode kind has a __mode field, so it weakens the tables whose metatable it is. */
#define TABLE(name_, weakness_)                                                                    \
  {                                                                                                \
    .name = (name_), .element = "p", .max_length = MAX_LENGTH, .edges = 1 << METATABLE,            \
    .weakness = (weakness_), .keyed = true                                                         \
  }
static const gh_kind kinds[] = {
    TABLE("table", 0),
    TABLE("mode-k", GH_WEAK_KEYS),
    TABLE("mode-v", GH_WEAK_VALUES),
    TABLE("mode-kv", GH_WEAK_KEYS | GH_WEAK_VALUES),
};

/* By weakness. These lie on the stack between the roots and the peeks, so they are never freed. */
static const char *const mode_strings[] = {"__mode", "k", "v", "kv"};
enum { MODE_STRINGS = sizeof mode_strings / sizeof *mode_strings };

enum { MODE, PACE };
static const gh_setting settings[] = {
    {.name = "mode",
     .description = "the collector's mode at the start",
     .choices = (const char *const[]){"incremental", "generational", NULL}},
    {.name = "pace",
     .description = "whether allocation also drives the collector",
     .choices = (const char *const[]){"manual", "automatic", NULL}},
};

typedef struct lua_heap {
  gh_host *host;
  lua_State *state;
  int first_string;
  bool generational;
} lua_heap;

static lua_State *state_of(void *heap) {
  return ((lua_heap *)heap)->state;
}

static int index_of(gh_slot slot) {
  return (int)slot + 1;
}

static void *lend(void *host, void *block, size_t old_bytes, size_t bytes) {
  (void)old_bytes;
  return ((gh_host *)host)->reallocate(host, block, bytes);
}

/* A step size of 1 is the smallest, since 0 leaves it unchanged. */
static void go_incremental(void *self) {
  lua_heap *heap = self;
  lua_gc(heap->state, LUA_GCINC, 0, 0, 1);
  heap->generational = false;
}

static void go_generational(void *self) {
  lua_heap *heap = self;
  lua_gc(heap->state, LUA_GCGEN, 0, 0);
  heap->generational = true;
}

static void *open_heap(gh_host *host) {
  lua_heap *heap = host->reallocate(host, NULL, sizeof *heap);
  lua_State *state = lua_newstate(lend, host);
  int roots = (int)host->register_count;
  if (!state || !lua_checkstack(state, roots + MODE_STRINGS + PEEK_ROOM)) {
    host->give_up(host, "there are more registers than Lua's stack has slots");
    return NULL;
  }
  *heap = (lua_heap){.host = host, .state = state, .first_string = roots + 1};
  if (!host->settings[PACE])
    lua_gc(state, LUA_GCSTOP);
  lua_settop(state, roots);
  for (int i = 0; i < MODE_STRINGS; i++)
    lua_pushstring(state, mode_strings[i]);
  go_incremental(heap);
  if (host->settings[MODE])
    go_generational(heap);
  return heap;
}

static bool allocate(void *self, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  lua_heap *heap = self;
  lua_createtable(heap->state, (int)length, 0);
  heap->host->watch(heap->host, lua_topointer(heap->state, -1), identity);
  if (kinds[kind].weakness) {
    lua_pushvalue(heap->state, heap->first_string);
    lua_pushvalue(heap->state, heap->first_string + (int)kinds[kind].weakness);
    lua_rawset(heap->state, -3);
  }
  lua_replace(heap->state, index_of(target));
  return true;
}

static void push_key(lua_State *state, gh_access access, uint32_t index) {
  if (access == GH_KEY)
    lua_pushvalue(state, index_of(index));
  else
    lua_pushinteger(state, (lua_Integer)index + 1);
}

/* False if it is nil, and then a missing metatable pushes nothing. */
static bool push_field(lua_State *state, int table, gh_access access, uint32_t index) {
  if (access == GH_FIELD)
    return lua_rawgeti(state, table, (lua_Integer)index + 1) != LUA_TNIL;
  if (access == GH_EDGE)
    return lua_getmetatable(state, table);
  push_key(state, access, index);
  return lua_rawget(state, table) != LUA_TNIL;
}

static void load(void *heap, gh_slot target, gh_place place) {
  if (!push_field(state_of(heap), index_of(place.slot), place.access, place.index) &&
      place.access == GH_EDGE)
    lua_pushnil(state_of(heap));
  lua_replace(state_of(heap), index_of(target));
}

static void store(void *heap, gh_place place, gh_slot source) {
  lua_State *state = state_of(heap);
  if (place.access == GH_KEY)
    push_key(state, place.access, place.index);
  lua_pushvalue(state, index_of(source));
  if (place.access == GH_KEY)
    lua_rawset(state, index_of(place.slot));
  else if (place.access == GH_EDGE)
    lua_setmetatable(state, index_of(place.slot));
  else
    lua_rawseti(state, index_of(place.slot), (lua_Integer)place.index + 1);
}

/* The path of an assignment in Lua code, which has barriers of its own. */
static void store_by_settable(void *heap, gh_place place, gh_slot source) {
  push_key(state_of(heap), place.access, place.index);
  lua_pushvalue(state_of(heap), index_of(source));
  lua_settable(state_of(heap), index_of(place.slot));
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  lua_copy(state_of(heap), index_of(source), index_of(target));
}

static void collect(void *heap) {
  lua_gc(state_of(heap), LUA_GCCOLLECT);
}

/* In generational mode a step is a whole minor collection. */
static bool step(void *self) {
  lua_heap *heap = self;
  return lua_gc(heap->state, LUA_GCSTEP, 0) || heap->generational;
}

/* Work as if this much had been allocated. In generational mode it can be a major collection. */
static void big_step(void *heap) {
  lua_gc(state_of(heap), LUA_GCSTEP, BIG_STEP_KIB);
}

/* The value on top of the stack, which stays there. */
static gh_view view_top(lua_heap *heap) {
  int top = lua_gettop(heap->state);
  if (top + SCRATCH > heap->first_string + PEEK_ROOM && !lua_checkstack(heap->state, SCRATCH))
    heap->host->give_up(heap->host, "the heap has more pointers than Lua's stack has slots");
  return (gh_view){(uintptr_t)lua_topointer(heap->state, top), (uintptr_t)top};
}

static gh_view peek_root(void *heap, gh_slot slot) {
  return (gh_view){(uintptr_t)lua_topointer(state_of(heap), index_of(slot)), slot + 1};
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  if (push_field(state_of(heap), (int)object.handle, access, index))
    return view_top(heap);
  if (access != GH_EDGE)
    lua_pop(state_of(heap), 1);
  return (gh_view){0};
}

static bool peek_entry(void *heap, gh_view object, gh_view *key, gh_view *value) {
  lua_State *state = state_of(heap);
  if (key->handle)
    lua_pushvalue(state, (int)key->handle);
  else
    lua_pushnil(state);
  for (; lua_next(state, (int)object.handle); lua_pop(state, 1)) {
    if (lua_istable(state, -2)) {
      *key = (gh_view){(uintptr_t)lua_topointer(state, -2), (uintptr_t)lua_absindex(state, -2)};
      *value = view_top(heap);
      return true;
    }
  }
  return false;
}

static void end_peeks(void *self) {
  lua_heap *heap = self;
  lua_settop(heap->state, heap->first_string + MODE_STRINGS - 1);
}

static const gh_operation operations[] = {
    {.name = "settable", .store = store_by_settable, .accesses = 1 << GH_FIELD | 1 << GH_KEY},
    {.name = "incremental", .act = go_incremental},
    {.name = "generational", .act = go_generational},
    {.name = "big-step", .act = big_step},
};

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "lua" LUA_VERSION_MAJOR "." LUA_VERSION_MINOR,
    .description = "the system's Lua, unmodified: tables, metatables and weak modes",
    .runtime_version = LUA_VERSION_MAJOR "." LUA_VERSION_MINOR "." LUA_VERSION_RELEASE,
    .traits = GH_NON_MOVING | GH_REPORTS_FREES | GH_EPHEMERONS,
    .kinds = GH_LIST(kinds),
    .edges = GH_LIST(edges),
    .operations = GH_LIST(operations),
    .settings = GH_LIST(settings),
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = collect,
    .step = step,
    .peek_root = peek_root,
    .peek_field = peek_field,
    .peek_entry = peek_entry,
    .end_peeks = end_peeks,
};
