/* PyThreadState_New, which every start calls, goes on to use a thread state that was refused. */
#include "interpreter.h"

static void make_thread_state(void) {
  refuse_requests(0, 1);
  PyThreadState_New(PyInterpreterState_Get());
}

bool shows_defect(void) {
  preinitialize();
  PyMem_SetAllocator(PYMEM_DOMAIN_RAW, &probe_allocator);
  start_interpreter();
  return crashes(make_thread_state);
}
