/* The checkpoints and planted faults of marksweep, which plugin.c names. */
#ifndef COLLECTORS_MARKSWEEP_GHOST_H
#define COLLECTORS_MARKSWEEP_GHOST_H

#include <ghostheap/ghost.h>

enum { SHADED, BLACKENED, MARKED, KEPT, SWEPT };

enum { FAILS_WITHOUT_COLLECTING };

#endif
