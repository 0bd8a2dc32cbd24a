/* A heap's life, its memory, and calls that can throw. */
#include "adapter.h"

#include <stdio.h>
#include <stdlib.h>

/* The keys; the identity's key, the finalizer, the scripts and the registers; and the holders. */
enum { FIXTURES = MAX_LENGTH + EDGE_COUNT + 4 + HOLDER_COUNT };

/* Duktape collects when a request fails, and then asks again. */
static void *reallocate(void *self, void *block, duk_size_t bytes) {
  duktape_heap *heap = self;
  gh_host *host = heap->host;
  if (bytes == 0)
    return host->reallocate(host, block, 0);
  heap->was_urged = heap->is_open && !heap->was_urged && host->urges_collection(host);
  void *result = heap->was_urged ? NULL : host->reallocate(host, block, bytes);
  heap->denials += !result;
  return result;
}

static void *lend(void *heap, duk_size_t bytes) {
  return reallocate(heap, NULL, bytes);
}

static void take_back(void *heap, void *block) {
  reallocate(heap, block, 0);
}

static void die(void *heap, const char *message) {
  (void)heap;
  fprintf(stderr, "fatal error: %s\n", message);
  abort();
}

static void *top_of(duk_context *context) {
  return duk_get_heapptr(context, -1);
}

/* Keys are made beforehand, so that peeks do not allocate. */
static duk_ret_t furnish(duk_context *context, void *self) {
  duktape_heap *heap = self;
  for (int i = 0; i < MAX_LENGTH; i++) {
    duk_push_sprintf(context, "%d", i);
    heap->field_keys[i] = top_of(context);
  }
  for (int i = 0; i < EDGE_COUNT; i++) {
    duk_push_sprintf(context, DUK_HIDDEN_SYMBOL("edge%d"), i);
    heap->edge_keys[i] = top_of(context);
  }
  duk_push_string(context, DUK_HIDDEN_SYMBOL("identity"));
  heap->identity_key = top_of(context);
  duk_push_c_function(context, run_finalizer, 1);
  heap->finalizer = top_of(context);
  duk_push_bare_object(context);
  heap->scripts = top_of(context);
  make_roots(heap);
  return FIXTURES;
}

void *open_heap(gh_host *host) {
  duktape_heap *heap = host->reallocate(host, NULL, sizeof *heap);
  if (!heap)
    return NULL;
  *heap = (duktape_heap){.host = host};
  heap->main = duk_create_heap(lend, reallocate, take_back, heap, die);
  heap->is_open = heap->main && duk_check_stack(heap->main, FIXTURES + DUK_API_ENTRY_STACK) &&
                  duk_safe_call(heap->main, furnish, heap, 0, FIXTURES) == DUK_EXEC_SUCCESS;
  if (heap->is_open)
    return heap;
  if (heap->denials == 0)
    host->give_up(host, "there are more registers than a value stack has slots");
  shut_down(heap);
  return NULL;
}

void shut_down(void *self) {
  duktape_heap *heap = self;
  duk_destroy_heap(heap->main);
  heap->host->reallocate(heap->host, heap, 0);
}

gh_error_kind attempt(duk_safe_call_function body, task job) {
  uint64_t denials = job.heap->denials;
  if (duk_safe_call(job.heap->main, body, &job, 0, 0) == DUK_EXEC_SUCCESS)
    return 0;
  return job.heap->denials > denials ? GH_NO_ROOM : GH_RUNTIME_ERROR;
}

void perform(duk_safe_call_function body, task job) {
  gh_error_kind error = attempt(body, job);
  if (error)
    job.heap->host->fail(job.heap->host, error);
}

/* Most traces need few scripts, and compiling is one more path that can run out of memory. */
void push_script(duktape_heap *heap, const char *source) {
  duk_context *context = heap->main;
  duk_push_heapptr(context, heap->scripts);
  if (!duk_get_prop_string(context, -1, source)) {
    duk_pop(context);
    duk_compile_string(context, DUK_COMPILE_FUNCTION, source);
    duk_dup_top(context);
    duk_put_prop_string(context, -3, source);
  }
  duk_remove(context, -2);
}
