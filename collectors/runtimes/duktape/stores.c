/* The ways to write a field. */
#include "adapter.h"

/* Pushes the holder, the key and the value. */
static void push_operands(duk_context *context, const task *job) {
  push_root(job->heap, job->place.slot);
  duk_push_uint(context, job->place.index);
  push_root(job->heap, job->slot);
}

static duk_ret_t put(duk_context *context, void *operands) {
  const task *job = operands;
  if (job->place.access == GH_EDGE) {
    push_root(job->heap, job->place.slot);
    put_edge(job->heap, job->place.index, job->slot);
  } else {
    push_operands(context, job);
    duk_put_prop(context, -3);
  }
  return 0;
}

static duk_ret_t define(duk_context *context, void *job) {
  push_operands(context, job);
  duk_def_prop(context, -3, DUK_DEFPROP_HAVE_VALUE | DUK_DEFPROP_SET_WC);
  return 0;
}

static duk_ret_t put_or_delete(duk_context *context, void *job) {
  push_operands(context, job);
  if (duk_is_undefined(context, -1)) {
    duk_pop(context);
    duk_del_prop(context, -2);
  } else {
    duk_put_prop(context, -3);
  }
  return 0;
}

static duk_ret_t put_and_compact(duk_context *context, void *job) {
  put(context, job);
  duk_compact(context, -1);
  return 0;
}

static duk_ret_t call_script(duk_context *context, void *operands) {
  const task *job = operands;
  push_script(job->heap, job->script);
  push_operands(context, job);
  duk_call(context, 3);
  return 0;
}

static bool has_been_stored(duktape_heap *heap, gh_place place, gh_slot source) {
  gh_view found = peek_field(heap, peek_root(heap, place.slot), place.access, place.index);
  end_peeks(heap);
  return found.address == peek_root(heap, source).address;
}

/* Memory can run out after the write, on the way back. */
static void write_with(duk_safe_call_function body, task job) {
  gh_error_kind error = attempt(body, job);
  if (error && !(error == GH_NO_ROOM && has_been_stored(job.heap, job.place, job.slot)))
    job.heap->host->fail(job.heap->host, error);
}

#define STORE(name, body, source_text)                                                             \
  void name(void *heap, gh_place place, gh_slot source) {                                          \
    write_with(body, (task){heap, place, source, .script = (source_text)});                        \
  }
#define SCRIPTED_STORE(name, code) STORE(name, call_script, "function (o, k, v) {" code "}")

STORE(store, put, NULL)
STORE(store_by_define, define, NULL)
STORE(store_by_delete, put_or_delete, NULL)
STORE(store_and_compact, put_and_compact, NULL)
SCRIPTED_STORE(store_by_script, "o[k] = v;")
SCRIPTED_STORE(store_by_apply, "Reflect.set.apply(null, [o, k, v]);")
SCRIPTED_STORE(store_by_trap,
               "new Proxy({}, {set: function (t, p, x) { o[p] = x; return true; }})[k] = v;")
SCRIPTED_STORE(store_in_catch, "try { throw v; } catch (e) { if (e !== v) throw e; o[k] = e; }")
SCRIPTED_STORE(store_in_finally, "try { return o[k]; } finally { o[k] = v; }")
SCRIPTED_STORE(store_in_loop, "for (var p in o) o[k] = v; o[k] = v;")
SCRIPTED_STORE(store_in_coroutine,
               "Duktape.Thread.resume(new Duktape.Thread(function () { o[k] = v; }));")
