/* What only JavaScript can do.
 *
 * Most of its references are fixed when their holder is made, and many cannot be read back. So an
 * edge is a property whose value is a link, and each store makes a new one. A link is a WeakRef, by
 * which the target is read, with something that holds the target by the edge's sort of reference.
 *
 * A WeakMap cannot be listed, so each has `seen`: a WeakRef to every living key that it has had.
 * An append that fails can leave a hole at its end. */
#include "heap.h"

const gh_edge quickjs_edges[] = {
    [WEAK_REF] = {"weakref", .weak = true},
    [PROTOTYPE] = {"prototype"},
    [CAPTURED] = {"captured"},
    [ACCESSOR] = {"accessor"},
    [BOUND] = {"bound"},
    [ARGUMENTS] = {"arguments"},
    [PRIVATE] = {"private"},
    [PROXY] = {"proxy"},
    [ITERATOR] = {"iterator"},
    [GENERATOR] = {"generator"},
    [AWAITING] = {"awaiting"},
    [RESULT] = {"result"},
    [REACTION] = {"reaction"},
    [HELD] = {"held"},
};

/* What it gives is in the order of the enumerations. */
static const char script[] =
    "finalize => {"
    "  const idle = () => {};"
    "  const link = (v, holder) => { const l = new WeakRef(v); l.holder = holder; return l };"
    "  const remember = (keys, k) => {"
    "    let free = keys.length;"
    "    for (let i = 0; i < keys.length; i++) {"
    "      const known = keys[i]?.deref();"
    "      if (known === k) return;"
    "      if (known === undefined) free = i }"
    "    keys[free] = new WeakRef(k) };"
    "  class Private { #v; constructor(v) { this.#v = v } }"
    "  function mapped(v) { return arguments }"
    "  function* suspended(v) { yield; return v }"
    "  async function awaiting(p, v) { await p; return v }"
    /* QuickJS makes a method at its first use. With these made, what a store asks for depends less
     * on the stores before it, so traces shrink further. */
    "  const a = [], m = new Map, w = new WeakMap, s = new Set;"
    "  idle(Array.isArray, a.splice, ...a.values(), m.set, m.delete, ...m.keys(), w.set,"
    "       w.delete, w.has, s.add, s.values().next, m instanceof Map, idle.bind, suspended().next,"
    "       Object.setPrototypeOf, Promise.resolve, Promise.prototype.then);"
    "  return ["
    "    WeakRef.prototype.deref, Map.prototype.get, WeakMap.prototype.get,"
    "    Map.prototype.forEach,"
    "    () => new Map,"
    "    () => { const m = new WeakMap; m.seen = []; return m },"
    "    Symbol,"
    "    (m, k, v) => {"
    "      if (v === undefined) return m.delete(k);"
    "      if (m instanceof WeakMap) remember(m.seen, k);"
    "      m.set(k, v) },"
    "    (m, n) => {"
    "      if (m instanceof Map) { for (const k of m.keys()) if (n-- == 0) return k }"
    "      else for (const r of m.seen) if (m.has(r?.deref()) && n-- == 0) return r.deref() },"
    "    (o, i, v) => { o[i] = v },"
    "    (o, i, v) => { if (Array.isArray(o) && i < o.length) o.splice(i, 1, v); else o[i] = v },"
    "    () => { try { null.property } catch {} },"
    "    new FinalizationRegistry(finalize),"

    "    v => new WeakRef(v),"
    "    v => link(v, Object.setPrototypeOf({}, Object(v))),"
    "    v => link(v, () => v),"
    "    v => link(v, {get value() { return v }, set value(w) { v = w }}),"
    "    v => link(v, idle.bind(null, v)),"
    "    v => link(v, mapped(v)),"
    "    v => link(v, new Private(v)),"
    "    v => link(v, new Proxy(Object(v), {})),"
    "    v => { const i = new Set([idle, v]).values(); i.next(); return link(v, i) },"
    "    v => { const g = suspended(v); g.next(); return link(v, g) },"
    "    v => { const p = new Promise(idle); awaiting(p, v); return link(v, p) },"
    "    v => link(v, Promise.resolve(v)),"
    "    v => { const p = new Promise(idle); p.then(() => v); return link(v, p) },"
    "    v => { const r = new FinalizationRegistry(idle); r.register(r, v); return link(v, r) }]"
    "}";

static JSValue finalize(JSContext *context, JSValue this, int count, JSValue *arguments) {
  (void)this, (void)count;
  quickjs_heap *heap = JS_GetRuntimeOpaque(JS_GetRuntime(context));
  heap->host->finalize(heap->host, (gh_node)JS_VALUE_GET_INT(arguments[0]));
  return JS_UNDEFINED;
}

/* Compiling is half of a start, so that is done once in a process, by a runtime that is kept for
 * the bytecode that it owns. */
static JSValue run_script(JSContext *context) {
  static JSContext *compiler;
  static const uint8_t *bytecode;
  static size_t size;
  if (!compiler) {
    compiler = JS_NewContext(JS_NewRuntime());
    JS_SetStripInfo(JS_GetRuntime(compiler), JS_STRIP_DEBUG);
    JSValue code =
        JS_Eval(compiler, script, sizeof script - 1, "helpers", JS_EVAL_FLAG_COMPILE_ONLY);
    bytecode = JS_WriteObject(compiler, &size, code, JS_WRITE_OBJ_BYTECODE);
  }
  JSValue code = JS_ReadObject(context, bytecode, size, JS_READ_OBJ_BYTECODE);
  return JS_IsException(code) ? code : JS_EvalFunction(context, code);
}

bool quickjs_load_helpers(quickjs_heap *heap) {
  JSContext *context = heap->context;
  JSValue maker = run_script(context);
  JSValue callback = JS_NewCFunction(context, finalize, "finalize", 1);
  JSValue list = JS_IsException(maker) || JS_IsException(callback)
                     ? JS_EXCEPTION
                     : JS_Call(context, maker, JS_UNDEFINED, 1, &callback);
  bool loaded = !JS_IsException(list);
  for (uint32_t helper = 0; loaded && helper < HELPER_COUNT; helper++)
    heap->helpers[helper] = JS_GetPropertyUint32(context, list, helper);
  JS_FreeValue(context, list);
  JS_FreeValue(context, callback);
  JS_FreeValue(context, maker);
  return loaded;
}

JSValue quickjs_call(quickjs_heap *heap, int helper, int count, JSValue *arguments) {
  return JS_Call(heap->context, heap->helpers[helper], JS_UNDEFINED, count, arguments);
}
