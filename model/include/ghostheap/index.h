/* How compiled code searches one domain many times without going through it each time. This text is
 * copied into every compiled spec, after watch.h.
 *
 * A join is a quantifier whose body can matter only where something about its variable equals
 * something from outside. It starts as a plain loop. Once such loops have cost enough, the domain
 * is indexed by a hash of its side of the equation, and the same body is evaluated for only the
 * candidates, in the same order.
 *
 * An index stops short of a value at which anything is undefined, and may stop short of the end of
 * a large domain. If its candidates then decide nothing, the plain loop gives the answer. */
#ifndef GHOSTHEAP_INDEX_H
#define GHOSTHEAP_INDEX_H

#ifndef GHOSTHEAP_WATCH_H
#include <ghostheap/watch.h>
#endif

enum { GH_SHORT_SEARCH = 32 }; /* the turns of a loop that are not worth counting */

typedef struct gh_evaluation gh_evaluation;
typedef struct gh_index gh_index;

/* What one side of a join's equation works on. */
typedef struct gh_hashing {
  gh_index *index;
  uint64_t turns_left;
  uint64_t hash;
} gh_hashing;

/* `values` are those of the variables that the quantifier takes from outside. */
typedef bool gh_join_side(gh_evaluation *run, gh_state *state, const uint64_t *values,
                          gh_hashing *work);

typedef struct gh_join {
  uint32_t number;
  uint32_t inputs;     /* a bit for each of the values that its index depends on */
  gh_join_side *fill;  /* adds the domain to the index; false if the turns run out */
  gh_join_side *probe; /* finds the hash to look for; false if no value can matter */
} gh_join;

typedef struct gh_search {
  const gh_join *join;
  gh_state *state;
  const uint64_t *values;
} gh_search;

typedef struct gh_index_entry {
  uint64_t hash;
  uint64_t value;
  const struct gh_index_entry *next; /* in its bucket */
} gh_index_entry;

typedef struct gh_candidates {
  const gh_index_entry *next;
  uint64_t hash;
  uint64_t value;
  bool complete;  /* no other value of the domain can matter */
  bool exhausted; /* the last has been passed */
} gh_candidates;

typedef struct gh_answer {
  bool known;
  uint64_t value;
} gh_answer;

typedef struct gh_indexing {
  uint64_t evaluation; /* an index serves one evaluation of one clause */
  uint64_t indexed;    /* a bit for each join that has one; joins may share a bit */
  struct gh_index_store *store;
  /* Counts the turns of a plain loop, and builds an index when it is due. */
  void (*charge)(gh_evaluation *run, gh_search search, uint64_t turns);
  void (*add)(gh_index *index, uint64_t hash, uint64_t value);
  gh_candidates (*find)(gh_evaluation *run, gh_search search);
} gh_indexing;

static inline void gh_forget_indexes(gh_indexing *indexing) {
  indexing->evaluation++;
  indexing->indexed = 0;
}

static inline uint64_t gh_join_bit(uint32_t number) {
  return UINT64_C(1) << number % 64;
}

static inline uint64_t gh_hash_in(uint64_t hash, uint64_t word) {
  return ((hash >> 32 | hash << 32) ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline bool gh_next_candidate(gh_candidates *candidates) {
  const gh_index_entry *entry = candidates->next;
  while (entry && entry->hash != candidates->hash)
    entry = entry->next;
  candidates->exhausted = !entry;
  if (!entry)
    return false;
  candidates->value = entry->value;
  candidates->next = entry->next;
  return true;
}

static inline gh_answer gh_answer_from(const gh_candidates *candidates, uint64_t value) {
  return (gh_answer){candidates->complete || !candidates->exhausted, value};
}

/* What an index read is not watched, so a unit that believes one depends on everything. */
static inline gh_answer gh_watch_answer(gh_watch *watch, gh_answer answer) {
  if (answer.known)
    gh_note_reading(watch, GH_READS_ANYTHING);
  return answer;
}

#endif
