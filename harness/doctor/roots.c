/* Whether the callbacks do what they are asked, and whether roots hold and let go. The same probes
 * serve all three, with different endings. The first to fail names the callback. */
#include "questions.h"

#include "probes.h"

#include <stdlib.h>

/* A conservative collector may keep some garbage, so it must free only most of many objects. */
enum { LONGEST_PROBE = 1024, CONSERVATIVE_ROUNDS = 16 };

typedef struct inquiry {
  const subject *subject;
  void (*write)(trace *steps, const probe *plan);
  /* Whether this outcome is the one that the question is about. */
  bool (*is_slip)(const patient *self, const gh_log *log);
} inquiry;

typedef struct slip {
  const char *callback; /* NULL if there was none */
  result result;
  trace steps;
  gh_log log;
  char *summary;
  size_t held; /* how many probes did */
} slip;

static void slip_free(slip *self) {
  trace_free(&self->steps);
  free(self->summary);
}

/* It gives up if even the first probe fails. What fails only after other heaps is left for the
 * question of repeating. */
static slip find_slip(patient *self, inquiry asked) {
  guise as;
  disguise(&as, asked.subject);
  probe_list probes = make_probes(&self->header);
  worker *child = worker_create(&as.subject, LONGEST_PROBE, false);
  slip found = {.steps.header = self->header};
  found.steps.header.settings[SETTING_DEPTH] = as.subject.depth;
  for (size_t i = 0; i < probes.count && !found.callback; i++) {
    found.steps.ops.count = 0;
    asked.write(&found.steps, &probes.items[i]);
    found.log = *run_on(self, child, &as, &found.steps);
    if (asked.is_slip(self, &found.log) || (found.log.status != GH_HELD && found.held == 0))
      found.log = run_afresh(self, &as, &found.steps);
    bool slipped = asked.is_slip(self, &found.log);
    found.held += !slipped && found.log.status == GH_HELD;
    if (slipped && !is_on_file(self, &found.steps, &found.log.failure, 0))
      found.callback = probes.items[i].callback;
    found.result = probes.items[i].is_plain ? FAULTY : UNCLEAR;
    if (found.held == 0)
      break;
  }
  found.summary = found.log.status == GH_HELD ? NULL : summarize(&found.log);
  worker_free(child);
  probe_list_free(&probes);
  return found;
}

static void write_body(trace *steps, const probe *plan) {
  GH_EACH (op, plan->trace.ops)
    add_op(steps, *op);
}

static void drop_all_but(trace *steps, const probe *plan, gh_slot kept) {
  for (gh_slot slot = registers_used(&plan->trace); slot-- > 0;) {
    bool is_set = false;
    GH_EACH (op, plan->trace.ops)
      is_set |= op->target == slot;
    if (is_set && slot != kept)
      add_drop(steps, slot);
  }
  GH_EACH (op, plan->trace.ops) {
    if (op->target <= nil_slot_of(&steps->header) || op->target == kept)
      continue;
    if (op->code == GH_OP_PROTECT)
      add_op(steps, (gh_op){GH_OP_UNPROTECT, op->target});
    else
      add_drop(steps, op->target);
  }
}

static bool fails_at_all(const patient *self, const gh_log *log) {
  (void)self;
  return log->status != GH_HELD;
}

/* A clause of the collector's own spec may fail at the start, and is then a finding. */
static bool can_start(patient *self) {
  guise as;
  trace empty = {self->header};
  subject graph = at_graph_depth(self);
  gh_log log = run_afresh(self, disguise(&as, &self->own), &empty);
  if (log.status == GH_VIOLATED && log.failure.file[0])
    log = run_afresh(self, disguise(&as, &graph), &empty);
  if (log.status == GH_HELD)
    return true;
  char *summary = summarize(&log);
  prescribe(
      give_answer(self, ASK_CALLBACKS, NULL, FAULTY, "No empty heap could be opened. %s", summary),
      "Make `open` return a fresh heap with `host->register_count` registers, for each of which "
      "`peek_root` gives zero, and export what the spec reads.");
  free(summary);
  return false;
}

bool ask_callbacks(patient *self) {
  if (!has_its_own_callbacks(self) || !can_start(self))
    return false;
  subject graph = at_graph_depth(self);
  slip found = find_slip(self, (inquiry){&graph, write_body, fails_at_all});
  if (found.callback) {
    answer *given = give_answer(self, ASK_CALLBACKS, NULL, found.result,
                                "With no collection asked for, `%s` and the peeks disagree. %s",
                                found.callback, found.summary);
    prescribe(given,
              "Make `%s` and the peeks use the same root and the same field. A new object or frame "
              "is all nil, and a target may be the same root as the holder or the source. If "
              "references are counted, take the new one before you drop the old.",
              found.callback);
    illustrate(self, given, &found.steps);
  } else if (self->books.tally.counts[GH_COUNT_ALLOCATED] == 0) {
    prescribe(give_answer(self, ASK_CALLBACKS, NULL, FAULTY, "No allocation succeeded."),
              "Return true from `allocate` when it has made the object.");
  } else {
    give_answer(self, ASK_CALLBACKS, NULL, SOUND,
                "The peeks saw what was allocated, copied, stored and loaded, in %zu traces.",
                found.held);
  }
  slip_free(&found);
  return found.held > 0 && result_of(self, ASK_CALLBACKS) != FAULTY;
}

static void write_holding(trace *steps, const probe *plan) {
  write_body(steps, plan);
  drop_all_but(steps, plan, plan->result);
  add_collection(steps);
  add_collection(steps);
}

static bool loses_a_root(const patient *self, const gh_log *log) {
  (void)self;
  return violates(log, "MutatorInv") || violates(log, "Finalizers") || log->status == GH_BROKEN;
}

static void give_no_opinion(patient *self, question asked, const slip *found) {
  answer *given = give_answer(self, asked, NULL, UNCLEAR, "The simplest collection fails. %s",
                              found->summary ? found->summary : "");
  illustrate(self, prescribe(given, "Run this trace in a debugger, with `replay --in-process`."),
             &found->steps);
}

/* What lasts through one collection was in a root, whatever becomes of it in the next. */
static bool lasts_through_one(patient *self, const trace *steps) {
  guise as;
  trace shorter = *steps;
  while (shorter.ops.items[--shorter.ops.count].code != GH_OP_COLLECT) {
  }
  return run_afresh(self, disguise(&as, &self->plain), &shorter).status == GH_HELD;
}

bool ask_hold(patient *self) {
  slip found = find_slip(self, (inquiry){&self->plain, write_holding, loses_a_root});
  if (found.callback && lasts_through_one(self, &found.steps))
    found.result = UNCLEAR;
  if (found.callback) {
    bool moves = self->collector->traits & GH_NON_MOVING && is_seen_to_move(self);
    answer *given = give_answer(self, ASK_HOLD, NULL, found.result,
                                "What `%s` left in a root did not last through two collections. %s",
                                found.callback, found.summary);
    if (moves)
      prescribe(given, "The object moved, so remove GH_NON_MOVING from the traits.");
    else
      prescribe(given,
                "Keep every register and root set where the collector looks for roots, and have "
                "`%s` take a "
                "reference of its own if they are counted. Report no end for an object that has "
                "only moved.",
                found.callback);
    illustrate(self, given, &found.steps);
  } else if (found.held == 0) {
    give_no_opinion(self, ASK_HOLD, &found);
  } else {
    give_answer(self, ASK_HOLD, NULL, SOUND,
                "An object that only one root held lasted through two collections, in %zu "
                "traces.",
                found.held);
  }
  slip_free(&found);
  return found.held > 0 && result_of(self, ASK_HOLD) != FAULTY;
}

static void write_letting_go(trace *steps, const probe *plan) {
  bool is_conservative = steps->header.collector->traits & GH_CONSERVATIVE;
  for (int round = 0; round < (is_conservative ? CONSERVATIVE_ROUNDS : 1); round++) {
    write_body(steps, plan);
    drop_all_but(steps, plan, nil_slot_of(&steps->header));
  }
  add_collection(steps);
  if (plan->trace.ops.items[plan->trace.ops.count - 1].code == GH_OP_FINALIZE)
    add_collection(steps);
}

static bool keeps_garbage(const patient *self, const gh_log *log) {
  const uint64_t *counts = log->tally.counts;
  uint64_t kept = counts[GH_COUNT_ALLOCATED] - counts[GH_COUNT_FREED];
  if (self->collector->traits & GH_CONSERVATIVE)
    return log->status == GH_HELD && kept >= CONSERVATIVE_ROUNDS;
  return violates(log, "Effective") || violates(log, "FinalizersRun");
}

static void explain_leak(patient *self, const slip *found) {
  answer *given = give_answer(
      self, ASK_LET_GO, NULL, found->result,
      "An object that went through `%s` outlived its last root and a full collection. %s",
      found->callback, found->summary ? found->summary : "So it did in every round.");
  if (found->summary && !(self->collector->traits & GH_GRADUAL) &&
      holds_toggled(self, &found->steps, GH_GRADUAL))
    prescribe(given, "Further collections free it, so declare GH_GRADUAL.");
  else
    prescribe(given,
              "Have `%s` give up what it holds before it returns: restore the arena or handle "
              "scope, drop its counted references and clear its scratch slots.%s%s",
              found->callback,
              found->result == FAULTY ? ""
                                      : " An object that dies must also give up what it holds.",
              found->held > 0 ? ""
                              : " No object was let go at all, so see too that `copy` releases "
                                "what it overwrites, that `collect` collects, and that each end "
                                "reaches `watch` or `destroyed`.");
  illustrate(self, given, &found->steps);
}

void ask_let_go(patient *self) {
  if (!sees_frees(self)) {
    prescribe(give_answer(self, ASK_LET_GO, NULL, UNTESTED, "The adapter reports no frees."),
              "Call `host->watch` or `host->destroyed`, and declare GH_REPORTS_FREES.");
    return;
  }
  slip found = find_slip(self, (inquiry){&self->plain, write_letting_go, keeps_garbage});
  if (found.callback)
    explain_leak(self, &found);
  else if (found.held == 0)
    give_no_opinion(self, ASK_LET_GO, &found);
  else
    give_answer(self, ASK_LET_GO, NULL, SOUND,
                "Objects were freed once their roots were cleared, in %zu traces.", found.held);
  slip_free(&found);
}
