/* An object gains a finalizer by changing to a subclass that has __del__. */
#include "adapter.h"

PyObject *run_finalizer(PyObject *module, PyObject *object) {
  (void)module;
  PyObject *identity = PyObject_GetAttr(object, python.identity_key);
  if (!identity)
    return NULL;
  PyObject *outer = python.dying;
  python.dying = object;
  python.host->finalize(python.host, (gh_node)PyLong_AsUnsignedLong(identity));
  python.dying = outer;
  return identity;
}

void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  (void)heap;
  PyObject *result = call_script("attach_finalizer", "(OI)", root_at(object), identity);
  if (!result)
    report_exception();
  Py_XDECREF(result);
}

void revive(void *heap, gh_slot target) {
  (void)heap;
  if (!python.is_ending)
    set_root(target, Py_NewRef(python.dying));
}
