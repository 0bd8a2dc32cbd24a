#include "recorder.h"

void record(void *observer, gh_notice what, uint32_t detail) {
  const recorder *self = observer;
  self->notes->take_note(self, what, detail);
}

void end_recording(const recorder *self) {
  if (self->notes && self->notes->finish)
    self->notes->finish(self);
}
