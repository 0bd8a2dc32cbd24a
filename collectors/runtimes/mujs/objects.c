/* The kinds of object: how each is made, and how it is told from the others. */
#include "heap.h"

enum { MAX_LENGTH = 20 };

#define INDEXED(name_) .name = (name_), .element = "p", .max_length = MAX_LENGTH
const gh_kind mujs_kinds[] = {
    [USERDATA] = {INDEXED("userdata")},
    [BOX] = {INDEXED("box"), .edges = (1 << EDGE_COUNT) - 1},
    [ARRAY] = {INDEXED("array")},
    [GROWING] = {INDEXED("growing")},
    [FUNCTION] = {INDEXED("function")},
    [REGEXP] = {INDEXED("regexp")},
    [STRING] = {"string"},
};

static const char tag[] = "object";
static const char address_name[] = "address";

/* A finalizer that runs twice is a bad free, and one that never runs is a leak. */
static void free_data(js_State *state, void *data) {
  mujs_heap *heap = js_getcontext(state);
  if (data == heap->new_data)
    heap->new_data = NULL;
  heap->host->reallocate(heap->host, data, 0);
}

/* MuJS allocates a name at its first use. After this, what a store asks for does not depend on the
 * stores before it, so traces shrink further. */
void mujs_intern_names(js_State *state) {
  js_newobject(state);
  for (int i = 0; i <= MAX_LENGTH + EDGE_COUNT; i++) {
    js_pushundefined(state);
    if (i < MAX_LENGTH)
      js_setindex(state, -2, i);
    else
      js_setproperty(state, -2,
                     i == MAX_LENGTH ? address_name : mujs_edges[i - MAX_LENGTH - 1].name);
  }
  js_pop(state, 1);
}

static void do_nothing(js_State *state) {
  js_pushundefined(state);
}

/* Each of these asks first for the object's own block. */
static void push_new(js_State *state, uint32_t kind, void *data) {
  if (kind == USERDATA || kind == BOX) {
    js_pushnull(state);
    js_newuserdata(state, tag, data, free_data);
  } else if (kind == FUNCTION) {
    js_newcfunctionx(state, do_nothing, "function", 0, data, free_data);
  } else if (kind == REGEXP) {
    js_newregexp(state, "(a|[b-d])+", 0);
  } else if (kind == STRING) {
    js_pushstring(state, "too long to be kept inside a value");
  } else {
    js_newarray(state);
  }
}

typedef struct order {
  gh_slot target;
  uint32_t kind;
  uint32_t length;
  gh_node identity;
} order;

static void make(mujs_heap *heap, const void *argument) {
  const order *wanted = argument;
  js_State *state = heap->state;
  heap->first_block = NULL;
  push_new(state, wanted->kind, heap->new_data);
  const void *block = heap->first_block;
  mujs_collect_if_urged(heap);
  if (wanted->kind != STRING && !js_isuserdata(state, -1, tag)) {
    js_pushnumber(state, (double)(uintptr_t)block);
    js_setproperty(state, -2, address_name);
  }
  for (int i = 0; wanted->kind == ARRAY && i < (int)wanted->length; i++) {
    js_pushundefined(state);
    js_setindex(state, -2, i);
  }
  heap->host->watch(heap->host, block, wanted->identity);
  mujs_pop_to_root(heap, wanted->target);
}

bool mujs_allocate(void *self, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  mujs_heap *heap = self;
  bool has_data = kind == USERDATA || kind == BOX || kind == FUNCTION;
  heap->new_data = has_data ? heap->host->reallocate(heap->host, NULL, 1) : NULL;
  if (has_data && !heap->new_data)
    return false;
  gh_error_kind error = mujs_attempt(heap, make, &(order){target, kind, length, identity});
  if (heap->new_data && !heap->first_block) /* no object came to own it */
    free_data(heap->state, heap->new_data);
  if (error == GH_RUNTIME_ERROR)
    heap->host->fail(heap->host, error);
  return !error;
}

/* MuJS gives out no address, so each object carries one. These tests read only the object's class,
 * and a freed block passes none of them. */
uintptr_t mujs_address(js_State *state) {
  static const char no_object;
  if (js_isuserdata(state, -1, tag))
    return (uintptr_t)js_touserdata(state, -1, tag);
  if (js_isundefined(state, -1))
    return 0;
  if (js_isstring(state, -1))
    return (uintptr_t)js_tostring(state, -1);
  if (!js_isarray(state, -1) && !js_iscallable(state, -1) && !js_isregexp(state, -1))
    return (uintptr_t)&no_object;
  js_getproperty(state, -1, address_name);
  uintptr_t address = (uintptr_t)js_tonumber(state, -1);
  js_pop(state, 1);
  return address;
}
