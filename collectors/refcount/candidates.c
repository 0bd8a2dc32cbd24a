/* The objects whose counts have fallen since a trial last looked at them, and have not risen since.
 * Each knows its place in the buffer, so it can leave at once when it dies.
 *
 * The buffer is bounded. An object that finds it full is a candidate all the same, which only its
 * tally shows. While there is such an object, a trial finds its candidates by walking the heap. To
 * start a trial instead would make a long list take quadratic time to build. */
#include "internal.h"

/* An object with no pointers is on no cycle, and leads to none. */
void add_candidate(refcount *self, object *target) {
  candidate_buffer *buffer = &self->candidates;
  tally *own = tally_of(self, target);
  if (own->candidacy != 0 || target->type->pointers.bits == 0)
    return;
  if (buffer->count < buffer->capacity) {
    buffer->items[buffer->count++] = target;
    own->candidacy = (uint32_t)buffer->count;
  } else if (!FAULT(OVERFLOW_DROPS_CANDIDATE)) {
    buffer->unbuffered++;
    own->candidacy = NOT_BUFFERED;
  }
}

void remove_candidate(refcount *self, object *target) {
  candidate_buffer *buffer = &self->candidates;
  tally *own = tally_of(self, target);
  if (own->candidacy == NOT_BUFFERED) {
    buffer->unbuffered--;
  } else if (own->candidacy != 0) {
    object *last = buffer->items[--buffer->count];
    buffer->items[own->candidacy - 1] = last;
    tally_of(self, last)->candidacy = own->candidacy;
  }
  own->candidacy = 0;
}

void for_each_candidate(refcount *self, refcount_action *action) {
  for (size_t place = self->candidates.count; place > 0; place--)
    action(self, self->candidates.items[place - 1]);
  if (self->candidates.unbuffered == 0)
    return;
  for (object *next = object_after(self, NULL); next; next = object_after(self, next))
    if (tally_of(self, next)->candidacy == NOT_BUFFERED)
      action(self, next);
}
