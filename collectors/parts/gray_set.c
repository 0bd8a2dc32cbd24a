#include "gray_set.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

static bool has_overflowed(const gray_set *self) {
  return self->overflow_start != self->overflow_end;
}

/* The range starts afresh once it is used up, so a chain is never searched from end to end. */
static void note_overflow(gray_set *self, uintptr_t item) {
  bool is_first = !has_overflowed(self);
  if (is_first || (item < self->overflow_start && !FAULT("overflow-only-grows-up")))
    self->overflow_start = item;
  if (is_first || item >= self->overflow_end)
    self->overflow_end = item + 1;
}

void gray_set_add(gray_set *self, uintptr_t item) {
  if (self->depth < self->capacity + FAULT("mark-stack-overrun"))
    self->stack[self->depth++] = item;
  else if (!FAULT("overflow-forgotten"))
    note_overflow(self, item);
}

bool gray_set_is_empty(const gray_set *self) {
  return self->depth == 0 && (!has_overflowed(self) || FAULT("overflow-not-rescanned"));
}

/* The range ends with a gray item, so the search never leaves it. */
static void search_overflow(gray_set *self, const gray_policy *policy, void *collector) {
  uintptr_t item = policy->next_item(collector, self->overflow_start);
  self->overflow_start = item + 1;
  if (policy->is_gray(collector, item))
    policy->scan(collector, item);
}

size_t gray_set_drain(gray_set *self, const gray_policy *policy, void *collector, size_t budget) {
  size_t work = 0;
  for (; work < budget && !gray_set_is_empty(self); work++) {
    if (self->depth > 0)
      policy->scan(collector, self->stack[--self->depth]);
    else
      search_overflow(self, policy, collector);
  }
  return work;
}
