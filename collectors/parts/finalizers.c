#include "finalizers.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

static void move(finalizer **from, finalizer **to) {
  finalizer *moved = *from;
  *from = moved->next;
  moved->next = *to;
  *to = moved;
}

/* Moves a finalizer to its place among the due ones, which is not before `place`, and returns that.
 */
static finalizer **make_due(finalizer **link, finalizer **place) {
  while (*place && (*place)->number > (*link)->number)
    place = &(*place)->next;
  move(link, place);
  return place;
}

bool finalizers_attach(finalizers *self, object *target) {
  finalizer *added = self->hooks.reallocate(self->hooks.program, NULL, sizeof *added);
  if (!added)
    return FAULT("failed-attach-is-silent");
  *added = (finalizer){self->attached, target, self->count++};
  self->attached = added;
  return true;
}

void finalizers_shade_running(const finalizers *self, marker *marking) {
  if (self->running)
    marker_shade(marking, self->running->target);
}

void finalizers_resurrect(finalizers *self, marker *marking) {
  for (finalizer *each = self->due; each && !FAULT("due-objects-not-kept"); each = each->next)
    marker_shade(marking, each->target);
  finalizer **place = &self->due;
  for (finalizer **link = &self->attached; *link;) {
    if (marker_is_white(marking, (*link)->target)) {
      marker_shade(marking, (*link)->target);
      if (FAULT("finalizers-run-oldest-first"))
        move(link, place);
      else
        place = make_due(link, place);
    } else {
      link = &(*link)->next;
    }
  }
}

bool finalizers_make_all_due(finalizers *self) {
  if (FAULT("shutdown-drops-due-finalizers"))
    self->due = NULL;
  for (finalizer **place = &self->due; self->attached;)
    place = make_due(&self->attached, place);
  return self->due != NULL;
}

object *finalizers_next(const finalizers *self) {
  return self->due && !self->running ? self->due->target : NULL;
}

void finalizers_run_next(finalizers *self) {
  move(&self->due, &self->running);
  self->hooks.finalize(self->hooks.program, self->running->target);
  if (!FAULT("finalizer-record-leaks"))
    self->hooks.reallocate(self->hooks.program, self->running, 0);
  self->running = NULL;
}
