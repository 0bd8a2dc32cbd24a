/* The clock runs only while the collector does. With ghost calls, marking lasts from the start of
 * tracing to its end, and sweeping from there until the collector is idle. Without them, a step is
 * put down to the phase that it starts in. */
#include "logbook.h"

#include "../system/process.h"

#include <string.h>

static uint64_t bytes_of(const clerk *self, gh_node node) {
  const gh_node_record *record = &gh_checker_state(self->run->checker)->graph.nodes.items[node];
  return self->run->collector->object_bytes
             ? self->run->collector->object_bytes(record->kind, record->length)
             : 0;
}

static void add(amount *to, uint64_t bytes) {
  to->objects++;
  to->bytes += bytes;
}

static amount amount_in(const clerk *self, const gh_region *region) {
  amount sum = {0};
  for (gh_region_cursor object = gh_region_start(region); gh_region_next(&object);)
    add(&sum, bytes_of(self, gh_region_get(region, object.address)));
  return sum;
}

static uint64_t count_since_start(const clerk *self, gh_counter counter) {
  return self->run->tally->counts[counter] - self->counts[counter];
}

static void close_collection(clerk *self) {
  if (!self->current)
    return;
  self->current->moved = count_since_start(self, GH_COUNT_MOVED);
  if (!self->run->has_ghost_calls)
    self->current->marked = amount_in(self, &gh_checker_state(self->run->checker)->to_abs);
  self->current = NULL;
}

static void open_collection(clerk *self) {
  logbook *notes = self->notes;
  close_collection(self);
  self->current = &notes->collections[GH_MIN(notes->collection_count, MOST_RECORDED)];
  *self->current = (collection){.operation = self->run->tally->counts[GH_COUNT_OPERATIONS]};
  notes->collection_count++;
  self->is_over = false;
  memcpy(self->counts, self->run->tally->counts, sizeof self->counts);
}

static void stop_clock(clerk *self) {
  double seconds = seconds_now() - self->since;
  self->pause += seconds;
  if (!self->current || !self->is_working)
    return;
  if (self->phase == GH_MARKING)
    self->current->mark_seconds += seconds;
  else if (self->phase == GH_SWEEPING)
    self->current->sweep_seconds += seconds;
  else
    self->current->other_seconds += seconds;
}

static void begin_callback(clerk *self, gh_event event) {
  if (self->current &&
      (self->run->has_ghost_calls ? self->is_over
                                  : count_since_start(self, GH_COUNT_COLLECTIONS) > 0))
    close_collection(self);
  if (event == GH_ON_INITIALIZE)
    self->held = (amount){0};
  self->is_working = event == GH_ON_STEP || event == GH_ON_COLLECT || event == GH_ON_COMPACT;
  if (!self->run->has_ghost_calls && self->is_working && !self->current)
    open_collection(self);
  if (!self->run->has_ghost_calls)
    self->phase = event == GH_ON_STEP ? gh_checker_phase(self->run->checker) : GH_IDLE;
  self->lent_bytes = gh_checker_state(self->run->checker)->lent_bytes;
  self->pause = 0;
}

static void note_pause(logbook *notes, double seconds) {
  size_t class = 0;
  while (class + 1 < PAUSE_CLASSES && seconds * 1e6 > (double)(UINT64_C(1) << class))
    class ++;
  notes->pauses[class]++;
  notes->longest_pause = GH_MAX(notes->longest_pause, seconds);
  notes->total_pause += seconds;
}

static void end_callback(clerk *self) {
  uint64_t lent_bytes = gh_checker_state(self->run->checker)->lent_bytes;
  stop_clock(self);
  self->notes->peak_lent_bytes = GH_MAX(self->notes->peak_lent_bytes, lent_bytes);
  if (!self->is_working)
    return;
  self->is_working = false;
  note_pause(self->notes, self->pause);
  if (self->current && !self->run->collector->object_bytes && lent_bytes < self->lent_bytes)
    self->current->swept.bytes += self->lent_bytes - lent_bytes;
  self->is_over = self->phase == GH_SWEEPING && gh_checker_phase(self->run->checker) != GH_SWEEPING;
}

static void follow_tracing(clerk *self, gh_notice what, bool is_done) {
  const gh_region *reached = &gh_checker_state(self->run->checker)->r2;
  if (!is_done)
    stop_clock(self);
  if (what == GH_TRACING_BEGINS && is_done) {
    open_collection(self);
    self->outside = amount_in(self, reached);
  } else if (what == GH_TRACING_ENDS && !is_done && self->current) {
    amount all = amount_in(self, reached);
    self->current->marked = (amount){all.objects - GH_MIN(all.objects, self->outside.objects),
                                     all.bytes - GH_MIN(all.bytes, self->outside.bytes)};
  }
  self->phase = what == GH_TRACING_BEGINS ? GH_MARKING : GH_SWEEPING;
  self->is_working = true;
}

static void follow_node(clerk *self, gh_node node, bool begins) {
  logbook *notes = self->notes;
  headcount *count =
      &notes->census[gh_checker_state(self->run->checker)->graph.nodes.items[node].kind];
  uint64_t bytes = bytes_of(self, node);
  add(begins ? &count->allocated : &count->freed, bytes);
  if (begins) {
    add(&self->held, bytes);
    notes->peak.objects = GH_MAX(notes->peak.objects, self->held.objects);
    notes->peak.bytes = GH_MAX(notes->peak.bytes, self->held.bytes);
    return;
  }
  self->held = (amount){self->held.objects - 1, self->held.bytes - bytes};
  self->is_working = true;
  if (self->current)
    add(&self->current->swept, bytes);
}

static void take_note(const recorder *run, gh_notice what, uint32_t detail) {
  clerk *self = run->notes->context;
  self->run = run;
  if (what == GH_NODE_BEGINS || what == GH_NODE_ENDS) {
    follow_node(self, detail, what == GH_NODE_BEGINS);
    return;
  }
  if (what == GH_CALLBACK_BEGINS)
    begin_callback(self, (gh_event)detail);
  else if (what == GH_CALLBACK_ENDS)
    end_callback(self);
  else if (what == GH_TRACING_BEGINS || what == GH_TRACING_ENDS)
    follow_tracing(self, what, detail);
  else
    return;
  self->notes->sees_frees = gh_checker_sees_frees(run->checker);
  self->since = seconds_now();
}

static void finish(const recorder *run) {
  close_collection(run->notes->context);
}

recording recording_by(clerk *self) {
  return (recording){take_note, finish, self};
}
