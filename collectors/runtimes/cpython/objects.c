/* Making objects, and the mutator's loads and stores. */
#include "adapter.h"

static bool fill_with_nil(PyObject *object, uint32_t kind, uint32_t length) {
  for (uint32_t i = 0; kind == LIST && i < length; i++)
    if (PyList_Append(object, Py_None) < 0)
      return false;
  for (Py_ssize_t i = 0; kind == SLOTTED && i < 2; i++)
    if (PyObject_SetAttr(object, PyTuple_GET_ITEM(python.field_keys, i), Py_None) < 0)
      return false;
  return true;
}

bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)heap;
  if (python.is_ending)
    return false;
  PyObject *object = PyObject_CallNoArgs(PyTuple_GET_ITEM(python.classes, kind));
  if (!object || !fill_with_nil(object, kind, length)) {
    Py_XDECREF(object);
    report_exception();
    return false;
  }
  size_t header = PyLong_AsSize_t(PyTuple_GET_ITEM(python.headers, kind));
  python.host->watch(python.host, (char *)object - header, identity);
  set_root(target, object);
  return true;
}

void load(void *heap, gh_slot target, gh_place place) {
  (void)heap;
  PyObject *holder = root_at(place.slot);
  PyObject *value = place.access == GH_KEY
                        ? PyObject_CallMethod(holder, "get", "(O)", root_at(place.index))
                        : Py_NewRef(read_field(holder, place.access, place.index));
  if (python.host->fault == MISSED_DECREF)
    Py_XINCREF(value);
  set_root(target, value);
}

void load_key(void *heap, gh_slot target, gh_slot holder, uint32_t number) {
  (void)heap;
  set_root(target, call_script("load_key", "(OI)", root_at(holder), number));
}

static bool has_been_stored(gh_place place, gh_slot source) {
  PyObject *holder = root_at(place.slot);
  return root_at(source) == (place.access == GH_KEY
                                 ? read_entry(holder, root_at(place.index))
                                 : read_field(holder, place.access, place.index));
}

/* Memory can run out after the write, on the way back. */
static void end_store(bool succeeded, gh_place place, gh_slot source) {
  if (succeeded || !PyErr_ExceptionMatches(PyExc_MemoryError)) {
    expect_no_exception();
    return;
  }
  PyErr_Clear();
  if (!has_been_stored(place, source))
    python.host->fail(python.host, GH_NO_ROOM);
}

static bool put_edge(PyObject *holder, uint32_t edge, PyObject *target) {
  PyObject *carrier =
      target == Py_None ? Py_NewRef(target) : call_script("carry", "(IO)", edge, target);
  bool stored =
      carrier && PyObject_SetAttr(holder, PyTuple_GET_ITEM(python.edge_keys, edge), carrier) == 0;
  Py_XDECREF(carrier);
  return stored;
}

static bool put_entry(PyObject *holder, PyObject *key, PyObject *value) {
  if (value != Py_None)
    return PyObject_SetItem(holder, key, value) == 0;
  return read_entry(holder, key) == Py_None || PyObject_DelItem(holder, key) == 0;
}

static bool put_field(PyObject *holder, uint32_t index, PyObject *value) {
  if (!PyList_Check(holder))
    return PyObject_SetAttr(holder, PyTuple_GET_ITEM(python.field_keys, index), value) == 0;
  if (python.host->fault != MISSED_INCREF || value == Py_None)
    Py_INCREF(value);
  return PyList_SetItem(holder, index, value) == 0;
}

void store(void *heap, gh_place place, gh_slot source) {
  (void)heap;
  PyObject *holder = root_at(place.slot);
  PyObject *value = root_at(source);
  if (place.access == GH_KEY)
    end_store(put_entry(holder, root_at(place.index), value), place, source);
  else if (place.access == GH_EDGE)
    end_store(put_edge(holder, place.index, value), place, source);
  else
    end_store(put_field(holder, place.index, value), place, source);
}

static PyObject *new_key(gh_place place) {
  if (place.access == GH_KEY)
    return Py_NewRef(root_at(place.index));
  return PyList_Check(root_at(place.slot))
             ? PyLong_FromUnsignedLong(place.index)
             : Py_NewRef(PyTuple_GET_ITEM(python.field_keys, place.index));
}

static void store_with(const char *function, gh_place place, gh_slot source) {
  PyObject *result =
      call_script(function, "(ONO)", root_at(place.slot), new_key(place), root_at(source));
  Py_XDECREF(result);
  end_store(result != NULL, place, source);
}

#define SCRIPTED_STORE(name)                                                                       \
  void name(void *heap, gh_place place, gh_slot source) {                                          \
    (void)heap;                                                                                    \
    store_with(#name, place, source);                                                              \
  }

SCRIPTED_STORE(store_by_script)
SCRIPTED_STORE(store_in_bulk)
SCRIPTED_STORE(store_by_delete)
