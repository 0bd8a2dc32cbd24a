/* What the files of refcount ask of each other. refcount.c and cycles.c are the algorithm. */
#ifndef COLLECTORS_REFCOUNT_INTERNAL_H
#define COLLECTORS_REFCOUNT_INTERNAL_H

#include "ghost.h"
#include "refcount.h"

#define FAULT(name) GH_FAULT(self->arena.host, name)

/* Bacon and Rajan's black, gray and white. Their purple is a candidacy. */
enum verdict { IN_USE, ON_TRIAL, GARBAGE };

#define NOT_BUFFERED UINT32_MAX

static inline tally *tally_of(const refcount *self, object *target) {
  return &self->tallies[(block_of(target) - self->arena.start) / 2];
}

static inline short_pointer shorten(const refcount *self, object *target) {
  return (short_pointer)((word *)target - self->arena.start);
}

static inline object *widen(const refcount *self, short_pointer target) {
  return (object *)(self->arena.start + target);
}

/* heap.c. The object that a root or a field leads to, or NULL. */
object *target_of(const refcount *self, void *pointer);
/* Its count is one. */
object *make_object(refcount *self, word *block, const descriptor *type, const uint32_t *extents);
/* A child is visited once for each strong field that points to it. */
void for_each_child(refcount *self, object *parent, refcount_action *action);
/* In order of address. NULL comes before the first object, and after the last. */
object *object_after(const refcount *self, object *previous);
/* Puts an object on the worklist, unless it is there. */
void schedule(refcount *self, object *target);
/* Does `task` to each object of the worklist, until that is empty. */
void drain_worklist(refcount *self, refcount_action *task);
/* Only for a task, and only for the object that it was given. */
void free_object(refcount *self, object *dead);

/* candidates.c. Adding or removing an object twice does no harm. */
void add_candidate(refcount *self, object *target);
void remove_candidate(refcount *self, object *target);
/* `action` may remove the candidate that it is given, and no other. */
void for_each_candidate(refcount *self, refcount_action *action);

/* watchers.c */
void clear_weak_references_to(refcount *self, object *dead);
/* Takes a weak reference off its target's list. Any other object is left alone. */
void stop_watching(refcount *self, object *watcher);

/* refcount.c. If the object has a finalizer, this queues that and counts the queue's reference. */
void queue_finalizer(refcount *self, object *dead);

/* cycles.c. Frees all garbage, except what a finalizer can reach. It queues those finalizers. */
void delete_by_trial(refcount *self);

#endif
