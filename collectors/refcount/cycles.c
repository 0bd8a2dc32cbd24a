/* Trial deletion: the synchronous cycle collector of Bacon and Rajan, "Concurrent Cycle Collection
 * in Reference Counted Systems" (ECOOP 2001). It never looks at a root.
 *
 * All garbage can be reached from some candidate. So everything that the candidates lead to is put
 * on trial, and the references between those objects are subtracted. A count that stays above zero
 * shows a reference from outside. That object is in use, and so is all that it leads to, whose
 * counts are restored. The rest is garbage.
 *
 * Each phase is a pair of functions. The first changes an object's verdict and schedules it, and
 * the second passes that on to its children. The paper's names are in the comments. */
#include "internal.h"

#define CHECKPOINT(name) GH_CHECKPOINT(self->arena.host, name)

static enum verdict verdict_on(const refcount *self, object *target) {
  return tally_of(self, target)->verdict;
}

static void pronounce(refcount *self, object *target, enum verdict verdict) {
  tally_of(self, target)->verdict = (uint8_t)verdict;
  schedule(self, target);
}

/* MarkGray */

static void accuse(refcount *self, object *target) {
  if (verdict_on(self, target) != ON_TRIAL)
    pronounce(self, target, ON_TRIAL);
}

static void subtract(refcount *self, object *child) {
  tally_of(self, child)->count--;
  accuse(self, child);
}

static void accuse_children(refcount *self, object *parent) {
  for_each_child(self, parent, subtract);
}

/* Scan and ScanBlack. GARBAGE is not final: an object in use may yet be found to lead there. */

static void judge(refcount *self, object *target) {
  if (verdict_on(self, target) == ON_TRIAL)
    pronounce(self, target, tally_of(self, target)->count > 0 ? IN_USE : GARBAGE);
}

static void restore(refcount *self, object *child) {
  enum verdict so_far = verdict_on(self, child);
  if (!FAULT(COUNTS_NOT_RESTORED) || so_far != IN_USE)
    tally_of(self, child)->count++;
  if (so_far != IN_USE && !(FAULT(FIRST_VERDICT_STANDS) && so_far == GARBAGE))
    pronounce(self, child, IN_USE);
}

static void judge_children(refcount *self, object *parent) {
  for_each_child(self, parent, verdict_on(self, parent) == IN_USE ? restore : judge);
}

/* This phase is not in the paper. The garbage loses its weak references and has its finalizers
 * queued. The queue's references come from outside, so it must then be judged again. */

static void appeal(refcount *self, object *target) {
  if (verdict_on(self, target) != GARBAGE)
    return;
  pronounce(self, target, ON_TRIAL);
  if (!FAULT(WEAK_LEFT_DANGLING))
    clear_weak_references_to(self, target);
  if (!FAULT(CYCLE_SKIPS_FINALIZERS))
    queue_finalizer(self, target);
}

static void appeal_for_children(refcount *self, object *parent) {
  for_each_child(self, parent, appeal);
}

/* CollectWhite. The references that garbage holds have been subtracted already. As in the paper,
 * IN_USE keeps an object from being freed twice: its tally outlasts it. */

static void condemn(refcount *self, object *target) {
  remove_candidate(self, target);
  if (verdict_on(self, target) == GARBAGE)
    pronounce(self, target, IN_USE);
}

static void condemn_children_and_free(refcount *self, object *parent) {
  for_each_child(self, parent, condemn);
  free_object(self, parent);
}

static void run_phase(refcount *self, refcount_action *to_candidate, refcount_action *task) {
  for_each_candidate(self, to_candidate);
  drain_worklist(self, task);
}

/* To the model this is a collection that traces an empty range, and then releases some objects. */
void delete_by_trial(refcount *self) {
  GH_BEGIN_TRACING(self->arena.host, NULL, NULL);
  GH_END_TRACING(self->arena.host);
  run_phase(self, accuse, accuse_children);
  CHECKPOINT(SUBTRACTED);
  run_phase(self, judge, judge_children);
  CHECKPOINT(JUDGED);
  run_phase(self, appeal, appeal_for_children);
  run_phase(self, judge, judge_children);
  CHECKPOINT(REPRIEVED);
  run_phase(self, condemn, condemn_children_and_free);
  CHECKPOINT(DELETED);
}
