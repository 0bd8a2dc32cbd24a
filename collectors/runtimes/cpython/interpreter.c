/* Starting and ending the interpreter. The first heap of a process gets one that was started
 * beforehand. After a shutdown, `open` starts another in earnest. */
#include "adapter.h"

python_heap python;

static bool is_prepared;

static bool start_interpreter(void) {
  PyPreConfig early;
  PyConfig config;
  PyPreConfig_InitIsolatedConfig(&early);
  if (PyStatus_Exception(Py_PreInitialize(&early)))
    return false;
  install_allocator();
  PyConfig_InitIsolatedConfig(&config);
  config.site_import = 0;
  config.write_bytecode = 0;
  config.use_hash_seed = 1;
  config.home = PYTHON_HOME;
  config.executable = PYTHON_HOME "/bin/python3";
  return !PyStatus_Exception(Py_InitializeFromConfig(&config));
}

static PyObject *global(const char *name) {
  return PyDict_GetItemString(python.holders[MAIN_MODULE], name);
}

static bool run_script(void) {
  static PyMethodDef functions[] = {{"run_finalizer", run_finalizer, METH_O, NULL}, {0}};
  PyObject *module = PyImport_AddModule("__main__");
  if (!module || PyModule_AddFunctions(module, functions) < 0 ||
      PyModule_AddIntMacro(module, MAX_LENGTH) < 0)
    return false;
  PyObject *globals = python.holders[MAIN_MODULE] = PyModule_GetDict(module);
  for (const char *const *part = script; *part; part++) {
    PyObject *result = PyRun_String(*part, Py_file_input, globals, globals);
    if (!result)
      return false;
    Py_DECREF(result);
  }
  return true;
}

static bool succeeded(PyObject *result) {
  Py_XDECREF(result);
  return result != NULL;
}

static bool find_fixtures(void) {
  python.holders[THREAD_STATE] = PyThreadState_GetDict();
  python.holders[INTERPRETER_STATE] = PyInterpreterState_GetDict(PyInterpreterState_Get());
  PyObject *fixtures = global("fixtures");
  if (!fixtures || !PyArg_ParseTuple(fixtures, "OOOOOOOO", &python.collect, &python.unfreeze,
                                     &python.root_key, &python.identity_key, &python.field_keys,
                                     &python.edge_keys, &python.classes, &python.headers))
    return false;
  for (int i = 0; i < HOLDER_COUNT; i++)
    if (!python.holders[i] || PyDict_SetItem(python.holders[i], python.root_key, Py_None) < 0)
      return false;
  return true;
}

/* A start copies the environment, which would change the number of each later request. */
static bool start(void) {
  char **environment = environ;
  environ = (char *[]){NULL};
  bool started = start_interpreter();
  environ = environment;
  return started && run_script() && find_fixtures() && succeeded(call_script("settle", "()"));
}

void prepare(void) {
  if (!is_prepared && !start())
    Py_FatalError("CPython cannot start");
  is_prepared = true;
}

void *open_heap(gh_host *host) {
  prepare();
  python.host = host;
  python.is_ending = false;
  set_lending(false);
  if ((!Py_IsInitialized() && !start()) ||
      !succeeded(
          call_script("set_threshold", "(K)", (unsigned long long)host->settings[THRESHOLD])))
    return NULL;
  python.registers = host->reserve(host, host->register_count * sizeof(PyObject *));
  for (gh_slot slot = 0; slot < host->register_count; slot++)
    python.registers[slot] = Py_NewRef(Py_None);
  set_lending(true);
  return &python;
}

void shut_down(void *heap) {
  (void)heap;
  release_registers();
  python.is_ending = true;
  Py_XDECREF(PyObject_CallNoArgs(python.unfreeze));
  Py_FinalizeEx();
}

PyObject *call_script(const char *name, const char *format, ...) {
  va_list values;
  va_start(values, format);
  PyObject *arguments = Py_VaBuildValue(format, values);
  va_end(values);
  PyObject *function =
      arguments ? PyMapping_GetItemString(python.holders[MAIN_MODULE], name) : NULL;
  PyObject *result = function ? PyObject_Call(function, arguments, NULL) : NULL;
  Py_XDECREF(function);
  Py_XDECREF(arguments);
  return result;
}

void report_exception(void) {
  gh_error_kind kind = PyErr_ExceptionMatches(PyExc_MemoryError) ? GH_NO_ROOM : GH_RUNTIME_ERROR;
  PyErr_Clear();
  python.host->fail(python.host, kind);
}

void expect_no_exception(void) {
  if (!PyErr_Occurred())
    return;
  PyErr_Clear();
  python.host->fail(python.host, GH_RUNTIME_ERROR);
}
