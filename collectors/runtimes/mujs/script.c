/* The references that only JavaScript can make. Most of them are fixed when their holder is made,
 * so an edge is a property whose value is a wrapper, and each store makes a new one. The wrapper
 * holds the edge's target by that sort of reference and by no other. */
#include "heap.h"

const gh_edge mujs_edges[] = {
    [PROTOTYPE] = {"prototype"}, [CAPTURED] = {"captured"},   [CAUGHT] = {"caught"},
    [WITH] = {"with"},           [GETTER] = {"getter"},       [SETTER] = {"setter"},
    [BOUND] = {"bound"},         [ARGUMENTS] = {"arguments"},
};

/* In the order of their enumerations. Unwrapping is part of a peek, so it allocates nothing. */
static const char script[] =
    "(function (poll) {"
    "  var passed;"
    "  function same(v) { return v }"
    "  function call(w) { return w() }"
    "  function read(w) { return w.value }"
    "  function write(w) { w.value = 0; var v = passed; passed = undefined; return v }"
    "  return ["
    "    function () {},"
    "    function (o, i, v) { poll(); o[i] = v },"
    "    function (o, i, v) {"
    "      if (Array.isArray(o) && i < o.length) o.splice(i, 1, v); else o[i] = v },"

    "    function (v) { return Object.create({value: v}, poll()) },"
    "    function (v) { poll(); return function () { return v } },"
    "    function (v) {"
    "      try { throw v } catch (e) { v = poll(); return function () { return e } } },"
    "    function (v) { with ({e: v}) { v = poll(); return function () { return e } } },"
    "    function (v) { return {get value() { return v }, polled: poll()} },"
    "    function (v) { return {set value(x) { passed = v }, polled: poll()} },"
    "    function (v) { return same.bind(poll(), v) },"
    "    function () { poll(); return arguments },"

    "    read, call, call, call, read, write, call, function (w) { return w[0] }]"
    "})";

static void poll(js_State *state) {
  mujs_collect_if_urged(js_getcontext(state));
  js_pushundefined(state);
}

void mujs_push_helpers(js_State *state) {
  js_loadstring(state, "helpers", script);
  js_pushundefined(state);
  js_call(state, 0);
  js_pushundefined(state);
  js_newcfunction(state, poll, "poll", 0);
  js_call(state, 1);
}

void mujs_begin_call(js_State *state, int helper) {
  js_getindex(state, HELPERS, helper);
  js_pushundefined(state);
}

void mujs_push_field(js_State *state, int object, gh_access access, uint32_t index) {
  if (access == GH_FIELD) {
    js_getindex(state, object, (int)index);
    return;
  }
  js_getproperty(state, object, mujs_edges[index].name);
  if (js_isundefined(state, -1))
    return;
  mujs_begin_call(state, FIRST_UNWRAP + (int)index);
  js_rot3(state);
  js_rot3(state);
  js_call(state, 1);
}
