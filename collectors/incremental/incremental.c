/* A cycle has three phases:
 *
 *     idle      Every object is white. The first step begins marking.
 *     marking   Each step scans a few gray objects. The barriers keep the program from hiding a
 *               white object behind a black one. A new object is black, as it points to nothing.
 *     sweeping  Each step frees a few white objects, or makes black ones white. A new object is
 *               white, as the sweep will not come to it.
 *
 * What dies during a cycle may have been marked already, and then lasts until the next. */
#include "incremental.h"

#include "ghost.h"

/* The next cycle has half of the free words to finish in. */
static void set_threshold(incremental *self) {
  size_t heap_words = (size_t)(self->arena.end - self->arena.start);
  self->threshold = self->used_words + (heap_words - self->used_words) / 2;
}

static void scan(void *collector, object *gray) {
  incremental *self = collector;
  if (is_container(gray)) {
    weak_shade_contents(&self->marker, gray, tail_of(gray)->weakness);
    set_color(&self->arena, gray, BLACK);
  } else {
    marker_blacken(&self->marker, gray);
  }
}

void incremental_create(incremental *self, incremental_memory memory, incremental_policy policy,
                        const root_set *roots, finalizer_setup finalizing, gh_host *host) {
  *self = (incremental){.policy = policy,
                        .arena = colored_arena(memory.marked, host),
                        .roots = roots,
                        .marker = {&self->arena, empty_gray_set(memory.marked, host), scan, self},
                        .sweeper = {&self->arena, &self->free, memory.marked.heap},
                        .entry_count = memory.entry_count,
                        .finalizers = {finalizing, host}};
  free_space_create(&self->free, (chunk){self->arena.start, self->arena.end}, host);
  containers_create(&self->containers, memory.entries, memory.entry_count);
  set_threshold(self);
}

/* Marking */

/* A snapshot is of the roots as they are when marking begins, and never needs them again. Otherwise
 * they are scanned whenever nothing is gray, since they change with no barrier. */
static bool scans_roots_once(const incremental *self) {
  return self->policy.barrier == SNAPSHOT || FAULT(ROOTS_NOT_RESCANNED);
}

static void shade_roots(incremental *self) {
  marker_shade_roots(&self->marker, self->roots);
  marker_shade(&self->marker, self->finalizers.running);
  CHECKPOINT(ROOTED);
}

static void begin_marking(incremental *self) {
  GH_BEGIN_TRACING(self->arena.host, self->arena.start, self->arena.end);
  self->phase = MARKING;
  self->passes = 0;
  if (scans_roots_once(self))
    shade_roots(self);
}

static bool has_gray(const incremental *self) {
  return !gray_set_is_empty(&self->marker.gray);
}

/* Nothing is gray, yet the program may still reach a white object: from a root, or under a weak
 * key. Left alone, a cycle takes a pass for the roots, at most one for each entry, and an idle one
 * before and after resurrection. That is no limit, as the program can cause any number more. */
static bool shade_stragglers(incremental *self) {
  if (!scans_roots_once(self))
    shade_roots(self);
  bool gives_up = FAULT(DEEP_PASSES_RUN_OUT) && ++self->passes > 1 + self->entry_count + 2;
  if (!gives_up && !FAULT(EPHEMERONS_NOT_REVISITED))
    weak_shade_ephemerons(&self->marker, &self->containers);
  return has_gray(self);
}

static bool is_white(void *marking, void *target) {
  return marker_is_white(marking, target);
}

static void shade(void *marking, void *target) {
  marker_shade(marking, target);
}

/* What is white is out of the program's reach. Weak values let go of it before a finalizer can
 * bring it back. Weak keys do not, so that a finalizer can look its object up. */
static bool resurrect(incremental *self) {
  static const finalizer_policy policy = {is_white, shade};
  if (FAULT(KEYS_CLEARED_FIRST))
    weak_clear(&self->marker, &self->containers, WEAK_KEYS);
  if (FAULT(VALUES_CLEARED_LAST))
    finalizers_resurrect(&self->finalizers, &policy, &self->marker);
  weak_clear(&self->marker, &self->containers, WEAK_VALUES);
  if (!FAULT(DEEP_CURSOR_OUTLIVES_ENTRY))
    self->cursor = (entry_cursor){0};
  finalizers_resurrect(&self->finalizers, &policy, &self->marker);
  return has_gray(self);
}

static void end_marking(incremental *self) {
  weak_clear(&self->marker, &self->containers, WEAK_KEYS);
  self->cursor = (entry_cursor){0};
  CHECKPOINT(MARKED);
  weak_forget_dead(&self->marker, &self->containers);
  GH_END_TRACING(self->arena.host);
  self->phase = SWEEPING;
  sweeper_begin(&self->sweeper);
}

static void mark_some(incremental *self) {
  if (has_gray(self))
    marker_drain(&self->marker, FAULT(STEP_IS_UNBOUNDED) ? SIZE_MAX : self->policy.step_work);
  else if (!shade_stragglers(self) && !resurrect(self))
    end_marking(self);
}

/* Sweeping */

static void end_sweeping(incremental *self) {
  self->phase = IDLE;
  self->cycles++;
  if (!FAULT(THRESHOLD_NEVER_MOVES))
    set_threshold(self);
  CHECKPOINT(SWEPT);
}

static void sweep_some(incremental *self) {
  for (size_t work = 0; work < self->policy.step_work && self->phase == SWEEPING; work++) {
    sweep_outcome last = sweeper_step(&self->sweeper);
    if (last == SWEEP_FREED)
      self->used_words -= object_words(sweeper_last(&self->sweeper)) - FAULT(ACCOUNTS_DRIFT);
    else if (last == SWEEP_ENDED)
      end_sweeping(self);
  }
}

/* Steps and whole cycles. Only the public functions run finalizers. */

static void advance(incremental *self) {
  self->steps++;
  if (self->phase == IDLE)
    begin_marking(self);
  else if (self->phase == MARKING)
    mark_some(self);
  else
    sweep_some(self);
}

static void finish_cycle(incremental *self) {
  while (self->phase != IDLE)
    advance(self);
}

/* A cycle that is under way may keep what has died since it began, so it takes another. */
static void collect_fully(incremental *self) {
  bool was_idle = self->phase == IDLE;
  finish_cycle(self);
  if (was_idle || !FAULT(COLLECT_ONLY_FINISHES))
    advance(self);
  finish_cycle(self);
}

static void finalize_if_early(incremental *self) {
  if (self->policy.finalizes_early)
    incremental_drain(self);
}

bool incremental_step(incremental *self) {
  advance(self);
  bool ended = self->phase == IDLE;
  if (ended && !FAULT(STEPS_NEVER_FINALIZE))
    finalize_if_early(self);
  return ended;
}

void incremental_collect(incremental *self) {
  collect_fully(self);
  if (!FAULT(COLLECT_NEVER_FINALIZES))
    finalize_if_early(self);
}

/* Allocation */

static void pay_for(incremental *self, size_t words) {
  if (GH_URGES_COLLECTION(self->arena.host))
    incremental_collect(self);
  if (self->policy.pace == 0 || (self->phase == IDLE && self->used_words < self->threshold))
    return;
  for (size_t work = 0; work / self->policy.pace < words; work += self->policy.step_work)
    if (incremental_step(self) || FAULT(PAYS_ONE_STEP))
      break;
}

static word *take(incremental *self, size_t words) {
  return GH_REFUSES(self->arena.host) ? NULL : free_space_take(&self->free, words);
}

/* No finalizer runs in such an emergency, since it could use up the room that was won. */
static word *take_or_collect(incremental *self, size_t words) {
  word *block = take(self, words);
  if (block || (self->phase == SWEEPING && FAULT(GIVES_UP_WHILE_SWEEPING)))
    return block;
  collect_fully(self);
  return take(self, words);
}

static unsigned newborn_color(const incremental *self) {
  if (self->phase == MARKING)
    return FAULT(BORN_WHITE_WHILE_MARKING) ? WHITE : BLACK;
  return self->phase == SWEEPING && FAULT(BORN_BLACK_WHILE_SWEEPING) ? BLACK : WHITE;
}

/* The collector's work comes first, since no root holds the new object yet. */
object *incremental_allocate(incremental *self, const descriptor *type, const uint32_t *extents) {
  size_t words = words_needed(type, extents);
  pay_for(self, words);
  word *block = take_or_collect(self, words);
  if (block || FAULT(FAILED_ALLOCATION_IS_COUNTED))
    self->used_words += words;
  if (!block)
    return NULL;
  object *fresh = object_create(block, type, extents, self->arena.host);
  set_color(&self->arena, fresh, newborn_color(self));
  if (FAULT(COLLECTS_BEFORE_ROOTING) && self->used_words >= self->threshold)
    collect_fully(self);
  return fresh;
}

object *incremental_allocate_container(incremental *self, const descriptor *type, uint32_t elements,
                                       unsigned weakness) {
  object *fresh = incremental_allocate(self, type, &(uint32_t){elements + TAIL_RECORDS});
  if (fresh)
    containers_add(&self->containers, fresh, weakness);
  return fresh;
}

static bool has_spare_entry(const incremental *self) {
  return !GH_REFUSES(self->arena.host) && self->containers.spare;
}

bool incremental_find_spare_entry(incremental *self) {
  if (!GH_URGES_COLLECTION(self->arena.host) && has_spare_entry(self))
    return true;
  collect_fully(self);
  return has_spare_entry(self);
}

/* Finalizers */

bool incremental_attach_finalizer(incremental *self, object *target) {
  return (!GH_REFUSES(self->arena.host) && finalizers_register(&self->finalizers, target)) ||
         FAULT(FAILED_ATTACH_IS_SILENT);
}

/* A finalizer hands its object to the program, as a read of a weak pointer does. */
void incremental_drain(incremental *self) {
  while (finalizers_take(&self->finalizers)) {
    if (self->phase == MARKING)
      marker_shade(&self->marker, self->finalizers.running);
    finalizers_run(&self->finalizers);
  }
}

void incremental_shut_down(incremental *self) {
  while (finalizers_make_all_due(&self->finalizers))
    incremental_drain(self);
}
