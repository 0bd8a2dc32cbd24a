/* An iterator over a dictionary's items has a tuple for its results. If that is refused, the
 * iterator is taken off the collector's list, which it was never on. */
#include "interpreter.h"

static PyObject *items;

static void iterate(void) {
  refuse_one_after(1);
  PyObject_GetIter(items);
}

bool shows_defect(void) {
  start_interpreter();
  items = evaluate("{}.items()");
  return crashes(iterate);
}
