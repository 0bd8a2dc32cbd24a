/* If the cell for a captured argument is refused, the call fails and leaks the argument. */
#include "interpreter.h"

bool shows_defect(void) {
  start_interpreter();
  PyObject *function = evaluate("lambda argument: lambda: argument");
  PyObject *argument = evaluate("[]");
  refuse_one_after(0);
  PyObject *result = PyObject_CallOneArg(function, argument);
  PyErr_Clear();
  PyGC_Collect();
  return !result && Py_REFCNT(argument) > 1;
}
