#ifndef QUICKJS_DEFECTS_LEND_H
#define QUICKJS_DEFECTS_LEND_H

#include "probe.h"

#include <quickjs.h>

#include <string.h>

static void *lend_again(JSMallocState *books, void *block, size_t bytes) {
  (void)books;
  return probe_reallocate(block, bytes);
}

static void *lend(JSMallocState *books, size_t bytes) {
  return lend_again(books, NULL, bytes);
}

static void take_back(JSMallocState *books, void *block) {
  lend_again(books, block, 0);
}

static JSRuntime *new_runtime(void) {
  return JS_NewRuntime2(&(JSMallocFunctions){lend, take_back, lend_again}, NULL);
}

static inline JSContext *new_context(void) {
  return JS_NewContext(new_runtime());
}

static inline JSValue evaluate(JSContext *context, const char *script) {
  return JS_Eval(context, script, strlen(script), "probe", JS_EVAL_TYPE_GLOBAL);
}

static size_t granted;

static inline void refuse_one(void) {
  refuse_requests(granted, 1);
}

/* `body` calls refuse_one, which refuses each of the next `requests` in turn. */
static inline bool some_refusal_crashes(void (*body)(void), size_t requests) {
  for (granted = 0; granted < requests; granted++)
    if (crashes(body))
      return true;
  return false;
}

#endif
