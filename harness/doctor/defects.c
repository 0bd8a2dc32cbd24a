/* A short search of the ordinary kind. What it finds through a sound adapter is the collector's. */
#include "questions.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 3 };

static bool is_new(const patient *self, const finding *sighting) {
  GH_EACH (earlier, self->books.findings)
    if (strcmp((*earlier)->failure.invariant, sighting->failure.invariant) == 0)
      return false;
  return true;
}

static void answer_unrepeatable(patient *self, const finding *sighting) {
  bool is_excused = self->collector->traits & GH_CONSERVATIVE;
  prescribe(give_answer(self, ASK_REPEATS, NULL, is_excused ? UNTESTED : FAULTY,
                        "%s failed in a search, but not when that trace ran in a fresh process.",
                        sighting->failure.invariant),
            "Have `open` reset every global or declare GH_ONE_HEAP, and fix whatever is taken from "
            "a clock, an address or a source of randomness.");
}

/* It is shrunk and kept as a failure of the plugin itself, with no tape around it. */
static bool take_defect(patient *self, finding *sighting, void *context) {
  (void)context;
  if (!is_new(self, sighting))
    return false;
  finding *kept = gh_allocate(1, sizeof *kept);
  *kept = (finding){.subject = self->own, .failure = sighting->failure};
  trace_assign(&kept->trace, &sighting->trace);
  kept->trace.header.collector = self->collector;
  if (investigate(kept)) {
    GH_PUSH(self->books.findings, kept);
    return self->books.findings.count == MOST_FINDINGS ||
           strcmp(kept->failure.invariant, gh_mishap_name(GH_HANG)) == 0;
  }
  answer_unrepeatable(self, sighting);
  finding_free(kept);
  return true;
}

gh_tally search_for_defects(patient *self) {
  guise as;
  self->tape = tape_create(0);
  start_tape(self->tape, &disguise(&as, &self->own)->table);
  haul searched = search_for(self, &as, (quest){self->header.fault, 1, take_defect});
  if (searched.found)
    finding_free(searched.found);
  return searched.tally;
}
