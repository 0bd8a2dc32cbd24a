/* Whether bugs are caught through the adapter: two that the doctor plants, and its own faults. */
#include "questions.h"

#include "../system/linux.h"
#include "probes.h"
#include "sabotage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { THOROUGH = 5, REUSES = 8, MOST_MISSES = 2 };

static void ask_dropped_root(patient *self) {
  static const char topic[] = "dropped root";
  trace steps = {self->header};
  gh_slot spare = GH_MIN(nil_slot_of(&self->header), REUSES) - 1;
  for (gh_slot slot = 0; slot < spare; slot++)
    add_new(&steps, slot, 0);
  add_collection(&steps);
  for (int i = 0; i < REUSES; i++)
    add_new(&steps, spare, 0);
  guise as;
  bool is_clean = run_afresh(self, disguise(&as, &self->plain), &steps).status == GH_HELD;
  drop_roots(&as.table);
  gh_log log = run_afresh(self, &as, &steps);
  if (!is_clean)
    give_answer(self, ASK_PLANTED, topic, UNTESTED, "The trace for it fails with no bug planted.");
  else if (log.status == GH_VIOLATED && (log.failure.file[0] || sees_frees(self)))
    give_answer(self, ASK_PLANTED, topic, SOUND, "It was caught by %s.", log.failure.invariant);
  else if (sees_frees(self))
    prescribe(give_answer(self, ASK_PLANTED, topic, FAULTY,
                          "A collection overlooked every register, and nothing was lost."),
              "Have nothing but its root keep an object, and report each end as it happens.");
  else
    prescribe(give_answer(self, ASK_PLANTED, topic, UNTESTED,
                          "It was not caught, but the adapter reports no frees."),
              "Call `host->watch` or `host->destroyed`, and declare GH_REPORTS_FREES.");
  trace_free(&steps);
}

static bool is_the_barriers_doing(patient *self, finding *sighting, void *context) {
  const undoing *notes = context;
  return !notes->is_under_way && needs_the_guise(self, sighting, NULL);
}

static haul search_without_barriers(patient *self, bool of_roots_too, uint64_t effort,
                                    undoing *notes) {
  guise as;
  skip_barriers(&disguise(&as, &self->own)->table, of_roots_too, notes);
  return search_for(self, &as, (quest){self->header.fault, effort, is_the_barriers_doing, notes});
}

/* A collector may need no barrier, so one that is not missed proves nothing by itself. It is masked
 * if it is missed once roots have lost theirs too. */
static void ask_skipped_barrier(patient *self) {
  static const char topic[] = "skipped barrier";
  undoing *notes = share_memory(sizeof *notes);
  haul alone = search_without_barriers(self, false, 1, notes);
  haul with_roots = alone.found ? (haul){0} : search_without_barriers(self, true, 1, notes);
  if (!alone.found && (with_roots.found || (notes->writes > 0 && self->collector->step)))
    alone = search_without_barriers(self, false, THOROUGH, notes);
  if (alone.found)
    give_answer(self, ASK_PLANTED, topic, SOUND, "It was caught by %s.",
                alone.found->failure.invariant);
  else if (with_roots.found && alone.ops > THOROUGH * with_roots.ops)
    prescribe(give_answer(self, ASK_PLANTED, topic, FAULTY,
                          "It went unnoticed for %" PRIu64 " operations. With the barrier on "
                          "writes to roots skipped too, %s failed within %" PRIu64 ".",
                          alone.ops, with_roots.found->failure.invariant, with_roots.ops),
              "Keep the registers where writing one runs no barrier, such as on the runtime's "
              "stack or in its arena, and not in one of its arrays or tables.");
  else
    give_answer(self, ASK_PLANTED, topic, UNTESTED,
                "No barrier that matters was found in lent memory, in %" PRIu64
                " operations. The collector may need none.",
                alone.ops);
  if (alone.found)
    finding_free(alone.found);
  if (with_roots.found)
    finding_free(with_roots.found);
  unshare_memory(notes, sizeof *notes);
}

static bool names(const gh_fault *fault, const char *invariant) {
  for (size_t i = 0; i < GH_MAX_FAULT_INVARIANTS && fault->invariants[i]; i++)
    if (strcmp(fault->invariants[i], invariant) == 0)
      return true;
  return false;
}

static bool is_caught_on_file(patient *self, uint32_t fault) {
  guise as;
  GH_EACH (known, self->on_file) {
    if (known->trace.header.fault != fault)
      continue;
    gh_log log = run_afresh(self, disguise(&as, &known->subject), &known->trace);
    if (log.status == GH_VIOLATED &&
        names(&self->collector->faults.items[fault], log.failure.invariant))
      return true;
  }
  return false;
}

/* Answers only if it is not caught. */
static bool is_caught_by_search(patient *self, uint32_t index) {
  const gh_fault *fault = &self->collector->faults.items[index];
  guise as;
  haul searched =
      search_for(self, disguise(&as, &self->own), (quest){index, THOROUGH, needs_the_guise});
  if (searched.found) {
    finding_free(searched.found);
    return true;
  }
  prescribe(give_answer(self, ASK_PLANTED, fault->name, searched.is_complete ? FAULTY : UNTESTED,
                        "This declared fault was not caught in %" PRIu64 " operations%s.",
                        searched.ops, searched.is_complete ? "" : ", when the search had to end"),
            "See that `host->fault` switches it on, and that nothing in the adapter makes up for "
            "it. If it takes a longer search, raise --ops or put its trace on file, for --known.");
  return false;
}

static void ask_declared_faults(patient *self) {
  static const char topic[] = "declared faults";
  size_t count = self->collector->faults.count;
  size_t caught = 0;
  if (count == 0 || self->header.fault != GH_NO_FAULT) {
    give_answer(self, ASK_PLANTED, topic, UNTESTED, "%s",
                count ? "One is switched on already." : "It declares none.");
    return;
  }
  uint32_t tried = 0;
  for (; tried < count && tried - caught < MOST_MISSES; tried++)
    caught += is_caught_on_file(self, tried) || is_caught_by_search(self, tried);
  if (tried < count)
    give_answer(self, ASK_PLANTED, topic, UNTESTED, "After those, %zu were left untried.",
                count - tried);
  if (caught > 0)
    give_answer(self, ASK_PLANTED, topic, SOUND, "%zu of %zu were caught.", caught, count);
}

void ask_planted(patient *self) {
  ask_dropped_root(self);
  ask_skipped_barrier(self);
  ask_declared_faults(self);
}
