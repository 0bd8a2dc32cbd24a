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

static JSContext *new_context(void) {
  return JS_NewContext(JS_NewRuntime2(&(JSMallocFunctions){lend, take_back, lend_again}, NULL));
}

static inline JSValue evaluate(JSContext *context, const char *script) {
  return JS_Eval(context, script, strlen(script), "probe", JS_EVAL_TYPE_GLOBAL);
}

#endif
