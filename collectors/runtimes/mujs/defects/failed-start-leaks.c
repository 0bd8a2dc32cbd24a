/* When js_newstate cannot get its stack, it returns without freeing the state. */
#include "lend.h"

bool shows_defect(void) {
  refuse_requests(1, 1);
  return !js_newstate(lend, NULL, 0) && count_live_blocks() > 0;
}
