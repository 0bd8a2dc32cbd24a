/* Most of the references that Duktape traces are set once, and only running code can read them. So
 * each store to an edge makes a carrier, which holds the target in that one way. The holder keeps
 * the carrier, and beside it a plain pointer to the target, which keeps nothing alive. */
#include "adapter.h"

enum { CARRIER, POINTER };

/* Where a reference must be to an object or a function, the target is one step further on. */
static const char *const makers[EDGE_COUNT] = {
    [PROTOTYPE] = "function (v) { return Object.create([v]); }",
    [CAPTURED] = "function (v) { return function () { return v; }; }",
    [SCOPE] = "function (v) { with ({x: v}) { v = null; return function () { return x; }; } }",
    [ARGUMENT] = "function (v) { return arguments; }",
    [BOUND_THIS] = "function (v) { return Object.bind(v); }",
    [BOUND_ARGUMENT] = "function (v) { return Object.bind(null, 0, v).bind(null, 0); }",
    [GETTER] = "function (v) { return Object.defineProperty({}, 'x', {get: Object.bind(v)}); }",
    [PROXY_TARGET] = "function (v) { return new Proxy([v], {}); }",
    [PROXY_HANDLER] = "function (v) { return new Proxy({}, {x: v}); }",
    [SUSPENDED] = "function (v) {"
                  "  var thread = new Duktape.Thread(function (x) { Duktape.Thread.yield(); });"
                  "  Duktape.Thread.resume(thread, v);"
                  "  v = null;"
                  "  return thread;"
                  "}",
};

static void push_pair(duktape_heap *heap, uint32_t edge, gh_slot source, void *target) {
  duk_context *context = heap->main;
  duk_push_bare_array(context);
  push_script(heap, makers[edge]);
  push_root(heap, heap->host->fault == DROPPED_CARRIER ? heap->host->register_count - 1 : source);
  duk_call(context, 1);
  duk_put_prop_index(context, -2, CARRIER);
  duk_push_pointer(context, target);
  duk_put_prop_index(context, -2, POINTER);
}

void put_edge(duktape_heap *heap, uint32_t edge, gh_slot source) {
  void *target = (void *)peek_root(heap, source).address;
  if (target)
    push_pair(heap, edge, source, target);
  else
    duk_push_undefined(heap->main);
  duk_put_prop_heapptr(heap->main, -2, heap->edge_keys[edge]);
}

void *read_edge(duktape_heap *heap, uint32_t edge) {
  duk_context *context = heap->main;
  void *target = NULL;
  duk_get_prop_heapptr(context, -1, heap->edge_keys[edge]);
  if (!duk_is_undefined(context, -1)) {
    duk_get_prop_index(context, -1, POINTER);
    target = duk_get_pointer(context, -1);
    duk_pop(context);
  }
  duk_pop(context);
  return target;
}
