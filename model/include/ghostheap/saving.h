/* Saves and restores the state of a collector and of its ghost, for an exhaustive search.
 *
 * A state is a fixed number of pieces. Two states have the same pieces if they differ only in the
 * names of their nodes, in nodes that nothing can see any more, or in the counters that a spec
 * compares with their old values, such as `cycle`. No address is ever renamed. */
#ifndef GHOSTHEAP_SAVING_H
#define GHOSTHEAP_SAVING_H

#include <ghostheap/checker.h>

#define GH_REGISTERS_EXPORT "registers"

typedef struct __attribute__((may_alias, aligned(16))) gh_piece {
  uint64_t low;
  uint64_t high;
} gh_piece;

typedef struct gh_revision {
  gh_piece value;
  uint32_t piece;
} gh_revision;

/* How one state differs from another. */
typedef struct gh_revisions {
  gh_revision *items;
  size_t count;
} gh_revisions;

typedef enum gh_result {
  GH_REACHED,
  GH_TOO_MANY_OBJECTS,
  GH_UNSAVABLE, /* a node has two addresses, or too many freed nodes are still referred to */
  GH_STOPPED,   /* the status is no longer GH_HELD */
} gh_result;

typedef struct gh_saver gh_saver;

/* Why this collector's states cannot be saved, or NULL if they can. */
const char *gh_saving_obstacle(const gh_collector *collector);
/* Whether states that differ only in the order of their registers can be taken as one. */
bool gh_can_sort_registers(const gh_collector *collector);
/* Those that are not freed or, if frees are not seen, those that can be reached. */
size_t gh_count_objects(const gh_checker *checker);

/* Takes over a checker that checks in full and has just been started. From then on it is good only
 * for gh_checker_applies and gh_checker_state, which see the saver's present state. No object will
 * have more than `most_fields` numbered fields. NULL if the status is no longer GH_HELD. */
gh_saver *gh_saver_create(gh_checker *checker, size_t most_objects, size_t most_fields);
void gh_saver_free(gh_saver *saver);

/* Those of the present state. */
const gh_piece *gh_saver_pieces(const gh_saver *saver, size_t *count);
/* Changes to a state that has been reached, and evaluates what gh_try left for later. */
void gh_restore(gh_saver *saver, gh_revisions revisions);
/* Performs an operation that applies and is not a series of others, says how the result differs,
 * and goes back. The revisions last until the next call. An invariant that depends on nothing but
 * the result may be left until that is restored, since most results have been seen before. */
gh_result gh_try(gh_saver *saver, const gh_op *op, bool sorts_registers, gh_revisions *revisions);

#endif
