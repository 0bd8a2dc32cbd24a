/* An object's count is the number of roots and strong fields that point to it. When that reaches
 * zero the object dies, and takes one from the count of each of its children, which may die in
 * turn. A count that falls and stays above zero may be held up by nothing but a cycle, so its
 * object becomes a candidate for cycles.c to look at.
 *
 * A finalizer is the program's own code, and must find every count right. So a dead object that has
 * one is only put on a queue, whose reference counts like any other. Once the finalizer has run,
 * that reference is dropped. The object then dies again, unless the finalizer has stored it. */
#include "internal.h"

/* What the program can still count a reference to is not garbage, and so needs no trial. */
static void increment(refcount *self, object *target) {
  tally_of(self, target)->count++;
  remove_candidate(self, target);
}

static void decrement(refcount *self, object *target) {
  size_t left = --tally_of(self, target)->count;
  if (left == 0 && !FAULT(DEATH_PUT_OFF))
    schedule(self, target);
  else if (!FAULT(CANDIDATE_NOT_BUFFERED) || left == 1)
    add_candidate(self, target);
}

void queue_finalizer(refcount *self, object *dead) {
  tally *own = tally_of(self, dead);
  if (!own->has_finalizer)
    return;
  own->has_finalizer = FAULT(FINALIZER_RUNS_TWICE) && own->verdict == ON_TRIAL;
  own->count++;
  own->next_due = self->first_due;
  self->first_due = shorten(self, dead);
}

static void die(refcount *self, object *dead) {
  if (!FAULT(WEAK_CLEARED_LATE) || !tally_of(self, dead)->has_finalizer)
    clear_weak_references_to(self, dead);
  queue_finalizer(self, dead);
  if (tally_of(self, dead)->count > 0)
    return;
  if (!FAULT(CHILDREN_NOT_RELEASED))
    for_each_child(self, dead, decrement);
  free_object(self, dead);
}

static void release(refcount *self, object *target) {
  decrement(self, target);
  drain_worklist(self, die);
}

/* Finalizers do not nest. Those that one of them queues are left to the loop that is running it. */
static void run_finalizers(refcount *self) {
  while (self->first_due && !self->finalizing) {
    object *due = widen(self, self->first_due);
    self->first_due = tally_of(self, due)->next_due;
    self->finalizing = due;
    self->finalize(self, due);
    self->finalizing = NULL;
    if (FAULT(RESURRECTION_IGNORED) && tally_of(self, due)->count == 2)
      tally_of(self, due)->count = 1;
    release(self, due);
  }
}

/* The increment comes first, because the old value may be all that keeps the new one alive. */
void refcount_assign(refcount *self, void **slot, void *value) {
  object *gained = target_of(self, value);
  object *lost = target_of(self, *slot);
  *slot = value;
  if (gained && !FAULT(DECREMENT_BEFORE_INCREMENT))
    increment(self, gained);
  if (lost)
    release(self, lost);
  if (gained && FAULT(DECREMENT_BEFORE_INCREMENT))
    increment(self, gained);
  run_finalizers(self);
}

void refcount_attach_finalizer(refcount *self, object *target) {
  tally_of(self, target)->has_finalizer = true;
}

/* Only a second trial can tell what the finalizers left dead. There is no third, since a finalizer
 * may make new garbage with a finalizer every time that it runs. */
void refcount_collect(refcount *self) {
  if (FAULT(NO_CYCLE_COLLECTION))
    return;
  delete_by_trial(self);
  bool finalizes = self->first_due && !self->finalizing;
  run_finalizers(self);
  if (finalizes && !FAULT(NO_SECOND_LOOK)) {
    delete_by_trial(self);
    run_finalizers(self);
  }
}

static word *request(refcount *self, size_t words) {
  return GH_REFUSES(self->arena.host) ? NULL : free_space_take(&self->free, words);
}

object *refcount_allocate(refcount *self, const descriptor *type, const uint32_t *extents) {
  size_t words = words_needed(type, extents);
  word *block = GH_URGES_COLLECTION(self->arena.host) ? NULL : request(self, words);
  if (!block) {
    if (!FAULT(FAILS_WITHOUT_COLLECTING))
      refcount_collect(self);
    sweeper_gather_gaps(&self->sweeper);
    block = request(self, words);
  }
  return block ? make_object(self, block, type, extents) : NULL;
}

void refcount_shut_down(refcount *self) {
  for (object *next = object_after(self, NULL); next; next = object_after(self, next))
    queue_finalizer(self, next);
  if (!FAULT(SHUTDOWN_SKIPS_FINALIZERS))
    run_finalizers(self);
}
