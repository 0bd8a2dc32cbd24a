#include "leads.h"

#include <stdlib.h>
#include <string.h>

static lead *lead_for(lead_list *leads, const gh_failure *failure, const wound *made) {
  char *name = gh_format("%s:%u %s", failure->file, (unsigned)failure->line, made->memory);
  GH_EACH (known, *leads) {
    if (strcmp(known->name, name) == 0) {
      free(name);
      return known;
    }
  }
  GH_PUSH(*leads, (lead){name, gh_format("%s", failure->invariant)});
  return &leads->items[leads->count - 1];
}

void note_lead(lead_list *leads, dice *luck, const job *run, const wound *made) {
  lead *kept = lead_for(leads, &run->log.failure, made);
  if (one_in(luck, ++kept->sightings))
    copy_performed(&kept->trace, run);
}

void lead_list_free(lead_list *leads) {
  GH_EACH (each, *leads) {
    free(each->name);
    free(each->invariant);
    trace_free(&each->trace);
  }
  free(leads->items);
}
