/* The one search behind blame and the spec commands: run a series of traces against a subject until
 * one fails in a way that meets a goal, and shrink it for as long as it still does. */
#ifndef HARNESS_PURSUIT_H
#define HARNESS_PURSUIT_H

#include "../search/account.h"
#include "series.h"

/* Runs many short traces against one subject, in a process that it keeps. It must not be moved
 * once it has run one. */
typedef struct referee {
  subject subject;
  account *books; /* optional: where its runs are entered */
  worker *worker;
  size_t capacity;
  bool gave_up; /* on the latest trace, which was taking seconds */
} referee;

const job *referee_run(referee *self, const trace *given);
/* Ends its process. It can still be used. */
void referee_rest(referee *self);

/* Whether a clause failed, as opposed to a mishap or nothing. */
bool broke_a_clause(const job *run);
/* Negative if `a` ended at an earlier operation or checkpoint of their trace than `b`. */
int compare_endings(const job *a, const job *b);
/* The goal of a clause that fails before this other referee has seen anything wrong. */
goal sooner_than(referee *other);

/* Runs a trace of the series, which pays dearly for a hang. */
const job *run_from(series *traces, referee *judge, const trace *next);
/* The shrunk finding if the run failed, meets the goal and does so again, and otherwise NULL. */
finding *follow_up(referee *judge, const job *run, goal wanted);
/* As `pursue`, where there is no need for the trace. */
bool ever_fails(referee *judge, series *traces, goal wanted);
/* NULL if the series ends first. */
finding *pursue(referee *judge, series *traces, goal wanted);

#endif
