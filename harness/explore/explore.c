/* This process keeps the states, out of the collector's reach. It deals each level out in batches,
 * and settles them in order, so the number of jobs changes nothing but the time.
 *
 * Some invariants are evaluated only when a state's own turn comes. So when an operation fails, the
 * rest of its level is still inspected, since a failure there takes one operation less. */
#include "explore.h"

#include "lane.h"
#include "visited.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_IN_BATCH = 16 };

typedef struct explorer {
  const expedition *plan;
  account *books;
  extent *reached;
  gh_error *error;
  glossary *shared;
  lane **lanes; /* batch n is in lane n % jobs */
  uint64_t started;
  uint64_t settled;

  visited seen;
  uint64_t depth; /* of the level under way */
  size_t next;    /* the first state that has not been dealt out */
  size_t level_end;
  errand errand;

  bool has_failure;
  size_t failing; /* the state in which, or from which */
  double failed_at;
  bool is_cut_short;
  bool is_broken;
} explorer;

static lane *lane_of(const explorer *self, uint64_t number) {
  return self->lanes[number % self->plan->jobs];
}

static void deal_batches(explorer *self) {
  size_t most = LANE_ROWS / GH_MAX(1, self->plan->ground.alphabet->letters.count);
  while (self->next < self->level_end && self->started - self->settled < self->plan->jobs) {
    size_t left = self->level_end - self->next;
    size_t share = GH_MIN(most, GH_MAX(FEWEST_IN_BATCH, left / self->plan->jobs));
    lane *idle = lane_of(self, self->started++);
    orders *desk = orders_of(idle);
    desk->first = (uint32_t)self->next;
    desk->given.count = GH_MIN(left, share);
    desk->given.width = self->seen.states.width;
    memcpy(desk->given.limbs, row_at(&self->seen.states, self->next),
           bytes_of_rows(desk->given.count, desk->given.width));
    self->next += desk->given.count;
    lane_start(idle, self->errand);
  }
}

static void recall_lanes(explorer *self) {
  for (uint32_t i = 0; i < self->plan->jobs; i++)
    lane_retire(self->lanes[i]);
  glossary_recover(self->shared);
  self->settled = self->started;
}

static void cut_short(explorer *self, const char *why) {
  raise_doubt(self->books, "%s.", why);
  self->is_cut_short = true;
}

static void note_end(explorer *self, const orders *desk) {
  recall_lanes(self);
  if (desk->job->log.status == GH_BROKEN) {
    *self->error = desk->job->log.error;
    self->is_broken = self->is_cut_short = true;
  } else if (desk->obstacle) {
    cut_short(self, desk->obstacle);
  } else {
    self->has_failure = true;
    self->failing = desk->first + desk->at;
    self->failed_at = seconds_spent(self->books);
    self->errand = INSPECT;
    bool may_be_shorter = desk->is_trying && self->plan->ground.merging != MERGE_NONE;
    self->next = may_be_shorter ? self->failing + 1 : self->level_end;
  }
}

static void settle(explorer *self, orders *desk, lane_state outcome) {
  add_job(self->books, desk->job);
  self->reached->beyond += desk->beyond;
  self->settled++;
  if (outcome == LANE_ENDED)
    note_end(self, desk);
  else if (!visit_all(&self->seen, &desk->found))
    cut_short(self, "Memory ran out");
  self->reached->states = self->seen.states.count;
}

static void run_level(explorer *self) {
  const expedition *plan = self->plan;
  while (!self->is_cut_short && (self->next < self->level_end || self->settled < self->started)) {
    if (was_interrupted() ||
        seconds_spent(self->books) - self->books->setup_seconds >= plan->seconds) {
      cut_short(self, was_interrupted() ? "It was interrupted" : "Time ran out");
      return;
    }
    deal_batches(self);
    lane *oldest = lane_of(self, self->settled);
    lane_state outcome = lane_wait(oldest);
    if (outcome != LANE_BUSY)
      settle(self, orders_of(oldest), outcome);
    plan->on_progress(self->books, self->reached);
  }
}

/* A state that was replayed has been checked in full on the way there. */
static void run_levels(explorer *self) {
  const expedition *plan = self->plan;
  for (size_t before = 1;; self->depth++) {
    self->level_end = self->seen.states.count;
    size_t size = self->level_end - self->next;
    bool is_last = self->depth == plan->depth || size * size / before > plan->widest_level;
    self->errand = is_last ? INSPECT : EXPAND;
    if (is_last && self->depth > 0 && plan->ground.merging == MERGE_NONE)
      self->next = self->level_end;
    run_level(self);
    if (self->is_cut_short || self->has_failure)
      return;
    self->reached->depth = self->depth;
    self->reached->complete = !is_last && self->seen.states.count == self->level_end;
    if (is_last || self->reached->complete)
      return;
    before = size;
  }
}

/* Returns the operations, or NULL if nothing failed on the way. Ctrl-C does not lose a finding. */
static const job *retrace_failure(explorer *self) {
  const rows *states = &self->seen.states;
  lane *fresh = self->lanes[0];
  rows *chain = &orders_of(fresh)->given;
  *chain = (rows){chain->limbs, self->depth + 1, states->width};
  for (size_t i = chain->count, state = self->failing; i-- > 0; state = *row_at(states, state))
    memcpy(row_at(chain, i), row_at(states, state), bytes_of_rows(1, states->width));
  recall_lanes(self);
  lane_start(fresh, RETRACE);
  while (lane_wait(fresh) == LANE_BUSY) {
  }
  return lane_wait(fresh) == LANE_ENDED ? orders_of(fresh)->job : NULL;
}

/* Shrinking cannot drop an operation from it, but joins steps and tidies the registers. */
static finding *confirm(const explorer *self, const job *path) {
  const subject *checked = self->plan->ground.subject;
  trace shortest = {0};
  copy_performed(&shortest, path);
  worker *fresh = worker_create(checked, shortest.ops.count, true);
  const job *run =
      worker_run_trace(fresh, &shortest, shortest.header.settings[SETTING_TIMEOUT], true);
  finding *found = run->log.status == GH_VIOLATED ? finding_create(checked, run) : NULL;
  worker_free(fresh);
  trace_free(&shortest);
  if (found) {
    found->seconds = self->failed_at;
    investigate(found);
  }
  return found;
}

static finding *follow_up(explorer *self) {
  const job *path = retrace_failure(self);
  finding *found = path ? confirm(self, path) : NULL;
  if (!found)
    raise_doubt(self->books,
                "Something failed after %" PRIu64
                " or more operations, but not in a fresh process.\n"
                "The collector is not deterministic, keeps state from one heap to the next, or\n"
                "declares a trait that it does not have.",
                self->depth);
  return found;
}

bool explore(const expedition *plan, account *books, extent *reached, finding **found,
             gh_error *error) {
  explorer self = {plan,
                   books,
                   reached,
                   error,
                   glossary_create(),
                   gh_allocate(plan->jobs, sizeof(lane *)),
                   .seen.most_bytes = plan->most_bytes};
  for (uint32_t i = 0; i < plan->jobs; i++)
    self.lanes[i] = lane_create(&plan->ground, self.shared);
  *reached = (extent){0};
  if (visit_all(&self.seen, &(rows){(uint32_t[WIDEST_KEY + 1]){0}, 1, 0}))
    run_levels(&self);
  else
    cut_short(&self, "Memory ran out");
  *found = self.has_failure && !self.is_broken ? follow_up(&self) : NULL;
  for (uint32_t i = 0; i < plan->jobs; i++)
    lane_free(self.lanes[i]);
  free(self.lanes);
  glossary_free(self.shared);
  visited_free(&self.seen);
  return !self.is_broken;
}
