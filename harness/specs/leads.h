/* Damage that breaks a rare clause is hard to come by, and a little different damage breaks the
 * rest of that clause. So one trace is kept for each clause and each memory whose damage broke it.
 */
#ifndef HARNESS_LEADS_H
#define HARNESS_LEADS_H

#include "damage.h"

typedef struct lead {
  char *name; /* of the clause and the memory */
  char *invariant;
  uint32_t sightings;
  trace trace;
} lead;

typedef GH_VECTOR(lead) lead_list;

/* The run has broken a clause. Each run of one name is as likely to be the one that is kept. */
void note_lead(lead_list *leads, dice *luck, const job *run, const wound *made);
void lead_list_free(lead_list *leads);

#endif
