#include "generational.h"

#include "ghost.h"

#include <string.h>

#define FAULT(name) GH_FAULT(self->arena.host, name)
#define CHECKPOINT(name) GH_CHECKPOINT(self->arena.host, name)

static bool is_old(const generational *self, const object *holder) {
  return !nursery_holds(&self->young, holder);
}

/* A white block, or NULL. */
static word *take_old(generational *self, size_t words) {
  word *block = GH_REFUSES(self->arena.host) ? NULL : free_space_take(&self->old, words);
  if (block)
    arena_set_tag(&self->arena, block, WHITE);
  return block;
}

/* Write barriers. The set may also have old objects that point to no young one. */

void generational_store(generational *self, object *holder, void **field, void *value) {
  *field = value;
  if (is_old(self, holder) && nursery_holds(&self->young, value) && !FAULT(NO_WRITE_BARRIER))
    remembered_set_add(&self->remembered, holder);
}

/* For stores that the collector does not see one by one. */
static void assume_young_fields(generational *self, object *holder) {
  if (is_old(self, holder) && holder->type->pointers.bits != 0)
    remembered_set_add(&self->remembered, holder);
}

void generational_copy(generational *self, object *holder, void *target, const void *source,
                       size_t words) {
  memmove(target, source, words * sizeof(word));
  if (!FAULT(BULK_COPY_HAS_NO_BARRIER))
    assume_young_fields(self, holder);
}

/* Each collection empties the remembered set, and builds it again from the old objects it scans. */

typedef struct inspection {
  generational *collector;
  object *holder;
} inspection;

static void inspect_field(void *context, void **field) {
  const inspection *of = context;
  generational *self = of->collector;
  if (!nursery_holds(&self->young, *field))
    return;
  if (!(FAULT(STALLED_TAKEN_FOR_OLD) &&
        nursery_age_of(&self->young, *field) == self->policy.promotion_age))
    remembered_set_add(&self->remembered, of->holder);
}

static void remember_if_needed(generational *self, object *holder) {
  visit_fields(&(visitor){inspect_field, &(inspection){self, holder}, self->arena.host}, holder);
}

/* A minor collection is Cheney's, with two lists of objects whose fields are yet to be forwarded.
 * Young copies are their own queue. Old objects, whether remembered or just promoted, lie anywhere,
 * so they turn gray and wait on the mark stack. */

static void await_scan(void *collector, object *holder) {
  generational *self = collector;
  set_color(&self->arena, holder, GRAY);
  gray_set_add(&self->marker.gray, (uintptr_t)holder);
}

static word *promote(generational *self, size_t words) {
  word *block = take_old(self, words);
  if (block && !FAULT(PROMOTED_NOT_SCANNED))
    await_scan(self, object_in(block));
  self->latest.promoted += block != NULL;
  self->major_is_due |= block == NULL;
  return block;
}

/* This cannot fail, since to-space could hold all of from-space. An object that finds no room in
 * the old space stalls: it stays young, and tries again next time. */
static word *place_survivor(void *collector, object *original, size_t words) {
  generational *self = collector;
  unsigned age = nursery_age_of(&self->young, original);
  if (age < self->policy.promotion_age + FAULT(STALLED_KEEPS_AGEING))
    age += !FAULT(SURVIVOR_DOES_NOT_AGE);
  word *block = age >= self->policy.promotion_age ? promote(self, words) : NULL;
  return block ? block : nursery_take(&self->young, words, age);
}

static bool is_condemned(void *collector, const void *pointer) {
  return nursery_has_condemned(&((const generational *)collector)->young, pointer);
}

static void forward_old_fields(void *collector, object *gray) {
  generational *self = collector;
  evacuate_fields(&self->evacuator, gray);
  set_color(&self->arena, gray, FAULT(SCANNED_HOLDER_STAYS_BLACK) ? BLACK : WHITE);
  if (!(FAULT(PROMOTION_NOT_REMEMBERED) && self->latest.holders == 0) &&
      !(FAULT(HOLDER_REMEMBERED_ONCE) && self->latest.promoted == 0))
    remember_if_needed(self, gray);
  CHECKPOINT(SCANNED);
}

/* Empties each list in turn, and returns how many old objects it looked at. */
static size_t scan_round(generational *self) {
  while (evacuate_next(&self->evacuator, &self->young.queue))
    CHECKPOINT(SCANNED);
  return marker_drain(&self->marker, SIZE_MAX);
}

/* Scanning an old object may fill the queue again, so rounds go on until one adds no work. */
static void scan_survivors(generational *self) {
  self->marker.scan = forward_old_fields;
  if (scan_round(self) == 0 || FAULT(QUEUE_NOT_REVISITED))
    return;
  size_t work = 0;
  size_t before;
  do {
    before = work;
    work = scan_round(self) + (FAULT(DEEP_ROUND_TAKEN_FOR_TOTAL) ? 0 : before);
  } while (work != before);
}

void generational_collect_minor(generational *self) {
  self->latest = (minor_tally){0};
  if (nursery_is_empty(&self->young))
    return;
  nursery_flip(&self->young);
  GH_BEGIN_TRACING(self->arena.host,
                   FAULT(MINOR_CONDEMNS_OLD_SPACE) ? self->arena.start
                                                   : self->young.condemned.start,
                   self->young.condemned.end);
  self->latest.holders = remembered_set_drain(&self->remembered, await_scan, self);
  if (FAULT(FIRST_OBJECT_IS_A_ROOT))
    evacuate_field(&self->evacuator, &(void *){object_in(self->young.condemned.start)});
  evacuate_roots(&self->evacuator, self->roots);
  CHECKPOINT(ROOTED);
  scan_survivors(self);
  CHECKPOINT(EVACUATED);
  GH_END_TRACING(self->arena.host);
  nursery_release(&self->young);
}

/* A major collection marks both generations where they lie, and sweeps the old one. Only live
 * objects are then remembered, so a minor collection frees all the young garbage, and has room to
 * promote. */

static void blacken(void *collector, object *gray) {
  generational *self = collector;
  marker_blacken(&self->marker, gray);
  if (is_old(self, gray) && !FAULT(MAJOR_FORGETS_HOLDERS))
    remember_if_needed(self, gray);
  CHECKPOINT(BLACKENED);
}

static void mark(generational *self) {
  GH_BEGIN_TRACING(self->arena.host, self->arena.start, self->arena.end);
  if (!FAULT(MAJOR_KEEPS_DEAD_HOLDERS))
    remembered_set_drain(&self->remembered, NULL, NULL);
  self->marker.scan = blacken;
  marker_shade_roots(&self->marker, self->roots);
  CHECKPOINT(SHADED);
  marker_drain(&self->marker, SIZE_MAX);
  CHECKPOINT(MARKED);
  GH_END_TRACING(self->arena.host);
}

static void sweep_old_space(generational *self) {
  sweeper_begin(&self->sweeper);
  while (sweeper_step(&self->sweeper) != SWEEP_ENDED)
    continue;
  CHECKPOINT(SWEPT);
}

void generational_collect_major(generational *self) {
  mark(self);
  sweep_old_space(self);
  generational_collect_minor(self);
  self->major_is_due = false;
}

void generational_collect(generational *self) {
  if (self->major_is_due)
    generational_collect_major(self);
  else
    generational_collect_minor(self);
}

/* Allocation. A large object is born old, so that it is never copied. So is a small one, if the
 * survivors of a collection leave no room for it. */

static bool is_small(const generational *self, size_t words) {
  return words < self->policy.large_words + FAULT(LARGE_BORN_YOUNG);
}

static word *take(generational *self, size_t words) {
  bool is_young = is_small(self, words) && nursery_has_room(&self->young, words);
  return is_young ? nursery_take(&self->young, words, 0) : take_old(self, words);
}

/* The promotions that end the collection may pass over a gap that would do. */
static word *take_after_major(generational *self, size_t words) {
  generational_collect_major(self);
  if (!FAULT(GAPS_NOT_GATHERED))
    sweeper_gather_gaps(&self->sweeper);
  return take(self, words);
}

object *generational_allocate(generational *self, const descriptor *type, const uint32_t *extents) {
  size_t words = words_needed(type, extents);
  bool is_full = is_small(self, words) && !nursery_has_room(&self->young, words);
  if (GH_URGES_COLLECTION(self->arena.host) || is_full)
    generational_collect(self);
  word *block = GH_URGES_COLLECTION(self->arena.host) ? NULL : take(self, words);
  if (!block && !FAULT(FAILS_WITHOUT_MAJOR))
    block = take_after_major(self, words);
  if (!block)
    return NULL;
  object *fresh = object_create(block, type, extents, self->arena.host);
  if (!FAULT(BORN_OLD_NOT_REMEMBERED))
    assume_young_fields(self, fresh);
  if (FAULT(NEWBORN_NOT_ROOTED) && !nursery_has_room(&self->young, 1))
    generational_collect_minor(self);
  return fresh;
}

void generational_create(generational *self, generational_memory memory, generational_policy policy,
                         const root_set *roots, gh_host *host) {
  chunk heap = {memory.whole.heap, memory.whole.heap + memory.whole.heap_words};
  chunk old = {heap.start, heap.end - 2 * memory.nursery_words};
  *self = (generational){
      .arena = colored_arena(memory.whole, host),
      .roots = roots,
      .policy = policy,
      .evacuator = {&self->arena, heap, is_condemned, place_survivor, self, COPIED},
      .marker = {&self->arena, empty_gray_set(memory.whole, host), .collector = self},
      .sweeper = {&self->arena, &self->old, old.start}};
  nursery_create(&self->young, &self->arena, memory.nursery_words, memory.ages);
  free_space_create(&self->old, old, host);
  remembered_set_create(&self->remembered, old, memory.remembered_bitmap, memory.remembered_list,
                        memory.remembered_capacity, host);
}
