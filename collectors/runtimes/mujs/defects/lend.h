#ifndef MUJS_DEFECTS_LEND_H
#define MUJS_DEFECTS_LEND_H

#include "probe.h"

#include <mujs.h>

static void *lend(void *unused, void *block, int bytes) {
  (void)unused;
  return probe_reallocate(block, (size_t)bytes);
}

#endif
