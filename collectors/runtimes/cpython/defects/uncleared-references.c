/* The callbacks of several weak references are gathered in a tuple. If that is refused, the object
 * is freed with the references still leading to it. */
#include "interpreter.h"

bool shows_defect(void) {
  start_interpreter();
  PyObject *callback = evaluate("lambda reference: None");
  PyObject *target = evaluate("type('Target', (), {})()");
  PyObject *reference = PyWeakref_NewRef(target, callback);
  PyWeakref_NewRef(target, callback);
  refuse_one_after(0);
  Py_DECREF(target);
  return was_freed(target) && ((PyWeakReference *)reference)->wr_object == target;
}
