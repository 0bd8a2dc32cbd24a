/* The kinds of object, and how each is made. */
#include "heap.h"

enum { MAX_LENGTH = 20 };

#define INDEXED(name_) .name = (name_), .element = "p", .max_length = MAX_LENGTH
const gh_kind quickjs_kinds[] = {
    [NATIVE] = {INDEXED("native")},
    [OBJECT] = {INDEXED("object")},
    [BOX] = {"box", .edges = (1 << EDGE_COUNT) - 1},
    [ARRAY] = {INDEXED("array")},
    [GROWING] = {INDEXED("growing")},
    [MAP] = {"map", .keyed = true},
    [WEAK_MAP] = {"weakmap", .keyed = true, .weakness = GH_WEAK_KEYS},
    [SYMBOL] = {"symbol"},
};

/* QuickJS numbers classes once for the whole process. */
static JSClassID native_class;

native *quickjs_native(JSValue object) {
  return JS_GetOpaque(object, native_class);
}

static void trace_native(JSRuntime *runtime, JSValue object, JS_MarkFunc *mark) {
  const quickjs_heap *heap = JS_GetRuntimeOpaque(runtime);
  const native *data = quickjs_native(object);
  for (uint32_t i = heap->host->fault == UNTRACED_FIELD; data && i < data->length; i++)
    JS_MarkValue(runtime, data->fields[i], mark);
}

/* A finalizer that runs twice is a bad free, and one that never runs is a leak. */
static void finalize_native(JSRuntime *runtime, JSValue object) {
  native *data = quickjs_native(object);
  for (uint32_t i = 0; data && i < data->length; i++)
    JS_FreeValueRT(runtime, data->fields[i]);
  js_free_rt(runtime, data);
}

bool quickjs_define_class(JSRuntime *runtime) {
  static const JSClassDef definition = {"Native", finalize_native, trace_native};
  return JS_NewClass(runtime, JS_NewClassID(&native_class), &definition) == 0;
}

static JSValue new_native(JSContext *context, uint32_t length) {
  JSValue object = JS_NewObjectClass(context, (int)native_class);
  if (JS_IsException(object))
    return object;
  native *data = js_malloc(context, sizeof *data + length * sizeof *data->fields);
  if (!data) {
    JS_FreeValue(context, object);
    return JS_EXCEPTION;
  }
  for (data->length = 0; data->length < length; data->length++)
    data->fields[data->length] = JS_UNDEFINED;
  JS_SetOpaque(object, data);
  return object;
}

static JSValue new_array(JSContext *context, uint32_t length) {
  JSValue array = JS_NewArray(context);
  for (uint32_t i = 0; !JS_IsException(array) && i < length; i++) {
    if (JS_SetPropertyUint32(context, array, i, JS_UNDEFINED) < 0) {
      JS_FreeValue(context, array);
      return JS_EXCEPTION;
    }
  }
  return array;
}

static JSValue new_value(quickjs_heap *heap, uint32_t kind, uint32_t length) {
  switch (kind) {
  case NATIVE:
    return new_native(heap->context, length);
  case ARRAY:
    return new_array(heap->context, length);
  case GROWING:
    return new_array(heap->context, 0);
  case MAP:
    return quickjs_call(heap, NEW_MAP, 0, NULL);
  case WEAK_MAP:
    return quickjs_call(heap, NEW_WEAK_MAP, 0, NULL);
  case SYMBOL:
    return quickjs_call(heap, NEW_SYMBOL, 0, NULL);
  default:
    return JS_NewObject(heap->context);
  }
}

bool quickjs_allocate(void *self, gh_slot target, uint32_t kind, uint32_t length,
                      gh_node identity) {
  quickjs_heap *heap = self;
  JSValue value = new_value(heap, kind, length);
  if (JS_IsException(value)) {
    if (quickjs_catch(heap) == GH_RUNTIME_ERROR)
      heap->host->fail(heap->host, GH_RUNTIME_ERROR);
    return false;
  }
  heap->host->watch(heap->host, JS_VALUE_GET_PTR(value), identity);
  quickjs_set_root(heap, target, value);
  return true;
}
