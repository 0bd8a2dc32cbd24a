/* Reading without running any Python code. */
#include "adapter.h"

/* The holder has a reference of its own, so the count is only put back. */
static PyObject *borrow_attribute(PyObject *holder, PyObject *name) {
  PyObject *value = PyObject_GenericGetAttr(holder, name);
  Py_SET_REFCNT(value, Py_REFCNT(value) - 1);
  return value;
}

/* A weak edge is a weak reference. Any other is a carrier, beside its target's address.
 * PyWeakref_GetObject would read the target, and could take a freed one for None. */
static PyObject *read_edge(PyObject *holder, uint32_t edge) {
  PyObject *value = borrow_attribute(holder, PyTuple_GET_ITEM(python.edge_keys, edge));
  if (value == Py_None)
    return value;
  return edge < WEAK_EDGE_COUNT ? ((PyWeakReference *)value)->wr_object
                                : PyLong_AsVoidPtr(PyTuple_GET_ITEM(value, 1));
}

PyObject *read_field(PyObject *holder, gh_access access, uint32_t index) {
  if (access == GH_EDGE)
    return read_edge(holder, index);
  return PyList_Check(holder)
             ? PyList_GET_ITEM(holder, index)
             : borrow_attribute(holder, PyTuple_GET_ITEM(python.field_keys, index));
}

PyObject *read_entry(PyObject *holder, PyObject *key) {
  PyObject *value = PyDict_GetItemWithError(holder, key);
  return value ? value : Py_None;
}

static gh_view view_of(PyObject *object) {
  return (gh_view){.address = object == Py_None ? 0 : (uintptr_t)object};
}

gh_view peek_root(void *heap, gh_slot slot) {
  (void)heap;
  return view_of(root_at(slot));
}

gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap;
  return view_of(read_field((PyObject *)object.address, access, index));
}

/* A key's handle is where the iteration goes on. */
bool peek_entry(void *heap, gh_view object, gh_view *key, gh_view *value) {
  (void)heap;
  Py_ssize_t position = (Py_ssize_t)key->handle;
  PyObject *found_key;
  PyObject *found_value;
  if (!PyDict_Next((PyObject *)object.address, &position, &found_key, &found_value))
    return false;
  *key = (gh_view){(uintptr_t)found_key, (uintptr_t)position};
  *value = view_of(found_value);
  return true;
}
