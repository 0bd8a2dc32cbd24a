/* The roots that a trace can use, laid out as a compiler would: three static segments, of which the
 * first is the registers, and a stack whose frames each stand at one of a few call sites. */
#ifndef COLLECTORS_VARIABLES_H
#define COLLECTORS_VARIABLES_H

#include "roots.h"

#include <ghostheap/plugin.h>

extern const gh_root_set root_sets[3];

typedef struct variables {
  root_set roots;
  void ***addresses; /* by slot */
  gh_slot slot_count;
  void **unused; /* where the next segment or frame goes */
} variables;

/* Exports `variables`, `addresses`, `segments`, `bitmaps`, `call_sites` and `top_frame`. */
void variables_open(variables *self, gh_host *host);

void variables_push(variables *self, uint32_t site);
void variables_pop(variables *self);

#endif
