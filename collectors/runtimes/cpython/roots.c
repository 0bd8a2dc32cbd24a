/* The registers are counted references in C. Each other root is an entry that exists from the
 * start, so writing it does not allocate. */
#include "adapter.h"

static bool is_register(gh_slot slot) {
  return slot < python.host->register_count;
}

static PyObject *holder_of(gh_slot slot) {
  return python.holders[slot - python.host->register_count];
}

PyObject *root_at(gh_slot slot) {
  return is_register(slot) ? python.registers[slot]
                           : PyDict_GetItem(holder_of(slot), python.root_key);
}

void set_root(gh_slot slot, PyObject *object) {
  if (!object) {
    report_exception();
  } else if (is_register(slot)) {
    Py_SETREF(python.registers[slot], object);
  } else {
    PyDict_SetItem(holder_of(slot), python.root_key, object);
    Py_DECREF(object);
  }
  expect_no_exception();
}

void copy(void *heap, gh_slot target, gh_slot source) {
  (void)heap;
  if (!python.is_ending)
    set_root(target, Py_NewRef(root_at(source)));
}

/* A finalizer may fill a register that has been cleared already. */
void release_registers(void) {
  for (bool released = true; released;) {
    released = false;
    for (gh_slot slot = 0; is_register(slot); slot++) {
      released |= root_at(slot) != Py_None;
      set_root(slot, Py_NewRef(Py_None));
    }
  }
}
