/* A weak reference is an object whose last field is not counted. Those that point to the same
 * target by it are its watchers. They are doubly linked through their tallies, so that the target's
 * death can find them all, and each can leave at once. */
#include "internal.h"

void **refcount_weak_field(object *holder) {
  if (holder->type->role != WEAK_REFERENCE)
    return NULL;
  return (void **)block_of(holder) + object_words(holder) - 1;
}

static void start_watching(refcount *self, object *watcher, object *target) {
  short_pointer *first = &tally_of(self, target)->first_watcher;
  tally_of(self, watcher)->next_watcher = *first;
  if (!FAULT(WATCHER_KEEPS_OLD_NEIGHBOUR))
    tally_of(self, watcher)->previous_watcher = 0;
  if (*first && !FAULT(WATCHER_NOT_LINKED_BACK))
    tally_of(self, widen(self, *first))->previous_watcher = shorten(self, watcher);
  *first = shorten(self, watcher);
}

void stop_watching(refcount *self, object *watcher) {
  void **referent = refcount_weak_field(watcher);
  if (!referent || !arena_holds(&self->arena, *referent))
    return;
  const tally *own = tally_of(self, watcher);
  if (own->previous_watcher)
    tally_of(self, widen(self, own->previous_watcher))->next_watcher = own->next_watcher;
  else
    tally_of(self, *referent)->first_watcher = own->next_watcher;
  if (own->next_watcher)
    tally_of(self, widen(self, own->next_watcher))->previous_watcher = own->previous_watcher;
}

void refcount_assign_weak(refcount *self, object *watcher, void *value) {
  if (!FAULT(WATCHES_OLD_TARGET))
    stop_watching(self, watcher);
  *refcount_weak_field(watcher) = value;
  if (arena_holds(&self->arena, value) && !FAULT(WEAK_STORE_NOT_WATCHED))
    start_watching(self, watcher, value);
}

void clear_weak_references_to(refcount *self, object *dead) {
  short_pointer *first = &tally_of(self, dead)->first_watcher;
  while (*first) {
    object *watcher = widen(self, *first);
    *first = tally_of(self, watcher)->next_watcher;
    *refcount_weak_field(watcher) = NULL;
    GH_CLEAR(self->arena.host, watcher, GH_EDGE, 0);
  }
}
