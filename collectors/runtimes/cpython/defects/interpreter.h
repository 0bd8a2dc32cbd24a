/* An interpreter on the probes' allocator. */
#ifndef RUNTIMES_CPYTHON_DEFECTS_INTERPRETER_H
#define RUNTIMES_CPYTHON_DEFECTS_INTERPRETER_H

#include <Python.h>

#include "probe.h"

static inline void *reallocate(void *context, void *block, size_t bytes) {
  (void)context;
  return probe_reallocate(block, bytes ? bytes : 1);
}

static inline void *allocate(void *context, size_t bytes) {
  return reallocate(context, NULL, bytes);
}

static inline void *allocate_zeroed(void *context, size_t count, size_t size) {
  void *block = allocate(context, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

static inline void release(void *context, void *block) {
  (void)context;
  probe_reallocate(block, 0);
}

static PyMemAllocatorEx probe_allocator = {NULL, allocate, allocate_zeroed, reallocate, release};

/* An allocator may be replaced only between this and the start. */
static inline void preinitialize(void) {
  PyPreConfig early;
  PyPreConfig_InitIsolatedConfig(&early);
  Py_PreInitialize(&early);
}

static inline bool start_interpreter(void) {
  PyConfig config;
  preinitialize();
  PyMem_SetAllocator(PYMEM_DOMAIN_MEM, &probe_allocator);
  PyMem_SetAllocator(PYMEM_DOMAIN_OBJ, &probe_allocator);
  PyConfig_InitIsolatedConfig(&config);
  config.site_import = 0;
  config.use_hash_seed = 1;
  config.home = PYTHON_HOME;
  config.executable = PYTHON_HOME "/bin/python3";
  return !PyStatus_Exception(Py_InitializeFromConfig(&config));
}

static inline PyObject *evaluate(const char *expression) {
  PyObject *globals = PyModule_GetDict(PyImport_AddModule("__main__"));
  return PyRun_String(expression, Py_eval_input, globals, globals);
}

/* A full collection empties the free lists, so that the next tuple is a request. */
static inline void refuse_one_after(size_t granted) {
  PyGC_Collect();
  refuse_requests(granted, 1);
}

#endif
