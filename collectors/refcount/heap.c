/* Where objects live, and the worklist that takes the place of recursion. The arena's tags serve
 * only that: an object is GRAY while it is on the worklist, and otherwise WHITE. */
#include "internal.h"

static void do_task(void *collector, object *next) {
  refcount *self = collector;
  set_color(&self->arena, next, WHITE);
  self->task(self, next);
}

void refcount_create(refcount *self, refcount_memory memory, refcount_action *finalize,
                     gh_host *host) {
  *self = (refcount){.arena = colored_arena(memory.marked, host),
                     .tallies = memory.tallies,
                     .sweeper = {&self->arena, &self->free, memory.marked.heap},
                     .worklist = {&self->arena, empty_gray_set(memory.marked, host), do_task, self},
                     .candidates = {memory.candidates, .capacity = memory.candidate_capacity},
                     .finalize = finalize};
  free_space_create(&self->free, (chunk){self->arena.start, self->arena.end}, host);
}

object *target_of(const refcount *self, void *pointer) {
  return arena_holds(&self->arena, pointer) ? arena_object_around(&self->arena, pointer) : NULL;
}

object *object_after(const refcount *self, object *previous) {
  word *limit = self->free.wilderness.start;
  word *from = previous ? (word *)previous : self->arena.start;
  word *block = arena_next_block(&self->arena, from, limit);
  return block < limit ? object_in(block) : NULL;
}

typedef struct errand {
  refcount *collector;
  refcount_action *action;
  void **weak_field;
} errand;

static void visit_child(void *context, void **field) {
  const errand *own = context;
  if (field != own->weak_field && arena_holds(&own->collector->arena, *field))
    own->action(own->collector, *field);
}

void for_each_child(refcount *self, object *parent, refcount_action *action) {
  errand own = {self, action, refcount_weak_field(parent)};
  visit_fields(&(visitor){visit_child, &own, self->arena.host}, parent);
}

object *make_object(refcount *self, word *block, const descriptor *type, const uint32_t *extents) {
  object *fresh = object_create(block, type, extents, self->arena.host);
  set_color(&self->arena, fresh, WHITE);
  *tally_of(self, fresh) = (tally){.count = 1};
  return fresh;
}

/* To join one object's words to the free space can take a walk along its lists. When very many die
 * at once, it is quicker to gather all the gaps afterwards. */
static bool have_many_died(const refcount *self) {
  return self->deaths * self->deaths > (size_t)(self->arena.end - self->arena.start);
}

void free_object(refcount *self, object *dead) {
  if (!FAULT(FREED_CANDIDATE_STAYS))
    remove_candidate(self, dead);
  if (!FAULT(FREED_WATCHER_STAYS))
    stop_watching(self, dead);
  GH_RELEASE(self->arena.host, dead);
  self->deaths++;
  if (have_many_died(self))
    set_color(&self->arena, dead, NO_OBJECT);
  else
    sweeper_free_object(&self->sweeper, dead);
}

void schedule(refcount *self, object *target) {
  if (color_of(&self->arena, target) == GRAY)
    return;
  set_color(&self->arena, target, GRAY);
  gray_set_add(&self->worklist.gray, (uintptr_t)target);
}

void drain_worklist(refcount *self, refcount_action *task) {
  self->task = task;
  self->deaths = 0;
  marker_drain(&self->worklist, SIZE_MAX);
  if (have_many_died(self))
    sweeper_gather_gaps(&self->sweeper);
}
