#include "remembered_set.h"

#include "faults.h"

#include <string.h>

#define FAULT(name) PART_FAULT(self->members.host, name)

void remembered_set_create(remembered_set *self, chunk space, word *bitmap, uintptr_t *list,
                           size_t capacity, gh_host *host) {
  *self = (remembered_set){{space.start, space.end, bitmap, .tag_bits = 1, .host = host},
                           {.capacity = capacity, .host = host}};
  self->list.stack = list;
  memset(bitmap, 0, REMEMBERED_BITMAP_WORDS((size_t)(space.end - space.start)) * sizeof(word));
}

void remembered_set_add(remembered_set *self, object *holder) {
  word *block = block_of(holder);
  if (arena_tag(&self->members, block))
    return;
  arena_set_tag(&self->members, block, 1);
  if (!(FAULT("full-set-drops-holder") && self->list.depth == self->list.capacity))
    gray_set_add(&self->list, (uintptr_t)(block - self->members.start));
}

typedef struct handover {
  remembered_set *set;
  void (*receive)(void *collector, object *member);
  void *collector;
} handover;

static void hand_over(void *context, uintptr_t item) {
  const handover *to = context;
  remembered_set *self = to->set;
  word *block = self->members.start + item;
  if (!FAULT("drained-holder-keeps-bit"))
    arena_set_tag(&self->members, block, 0);
  if (to->receive)
    to->receive(to->collector, object_in(block));
}

static uintptr_t next_member(void *context, uintptr_t from) {
  const arena *members = &((const handover *)context)->set->members;
  word *block = arena_next_block(members, members->start + from, members->end);
  return (uintptr_t)(block - members->start);
}

/* The search of the bitmap finds nothing but members. */
static bool is_member(void *context, uintptr_t item) {
  (void)context, (void)item;
  return true;
}

size_t remembered_set_drain(remembered_set *self, void (*receive)(void *collector, object *member),
                            void *collector) {
  static const gray_policy policy = {hand_over, next_member, is_member};
  return gray_set_drain(&self->list, &policy, &(handover){self, receive, collector}, SIZE_MAX);
}
