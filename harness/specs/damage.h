/* Any collector, with one more operation: `damage`, which corrupts a word that it exports. So a
 * corruption is a part of a trace, and is searched for and shrunk like the rest. */
#ifndef HARNESS_DAMAGE_H
#define HARNESS_DAMAGE_H

#include "series.h"

/* What the latest run did. */
typedef struct wound {
  bool is_made;
  char memory[GH_MAX_NAME + 1]; /* empty for a lapse */
  size_t offset;
  uint64_t before;
  uint64_t after;
} wound;

typedef struct victim {
  const plugin *real;
  plugin plugin; /* runs the real one's traces too */
  gh_collector table;
  gh_operation operations[GH_MAX_DECLARED];
  gh_setting settings[GH_MAX_DECLARED];
  wound *wound;
  bool *is_asleep; /* NULL, or a flag in shared memory that `damage` clears */
} victim;

/* It lasts as long as the process. If the collector exports no memory or has no room for the
 * operation, it is the real plugin and its series are empty. */
victim *victim_for(const plugin *real);
/* The victim's plugin if a trace file has damage, and otherwise the real one. */
const plugin *plugin_to_replay(const plugin *real, const gh_source *source);

/* Samples in which a word of the collector's state is damaged between two operations. Its state is
 * its variables, and what it has changed since it was opened. */
series with_damaged_state(stock *from);
/* The same, but also inside operations, in tables that never change, in what has only just been
 * stored, and as the heap is opened. Or else the damage is a lapse: the next request for room
 * fails, or the next collection, compaction or drain does nothing. Or it is an omission: a ghost
 * call or a finalizer is left out. */
series with_any_damage(stock *from);
/* Gives the same word another value or, less often, takes another word or moment. */
void vary_damage(dice *luck, trace *damaged);

/* How many operations there are up to and with the damage, or zero if there is none. */
size_t ops_through_damage(const trace *damaged);

#endif
