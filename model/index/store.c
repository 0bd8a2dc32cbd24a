/* An index is built when plain loops have cost several times the longest of them, and reaches twice
 * as far as that one went. So building costs a fraction of what has been spent already, however
 * large the domain is. */
#include "store.h"

#include <ghostheap/support.h>

#include <setjmp.h>
#include <stdlib.h>

enum {
  INDEXES_PER_JOIN = 4, /* as for two regions, each old and new */
  LOOPS_BEFORE_BUILDING = 8,
  TURNS_BEFORE_BUILDING = 1024,
  MOST_TURNS = 1 << 24,
};

/* All that an index depends on. */
typedef struct identity {
  uint64_t evaluation;
  const gh_state *state;
  uint64_t inputs[GH_MAX_CAPTURES];
} identity;

struct gh_index {
  identity identity;
  uint64_t last_use;
  uint64_t spent; /* in turns of plain loops, as are the next two */
  uint64_t longest;
  uint64_t reach; /* zero until it is built */
  bool complete;
  unsigned shift; /* from a hash to its bucket */
  GH_VECTOR(gh_index_entry) entries;
  GH_VECTOR(const gh_index_entry *) buckets;
};

typedef struct gh_index_store {
  GH_VECTOR(gh_index *) joins; /* by number: NULL, or its indexes */
  uint64_t clock;
  jmp_buf *escape;
} gh_index_store;

static void escape(gh_evaluation *run, uint32_t site, const char *problem, uint64_t value) {
  (void)site, (void)problem, (void)value;
  longjmp(*run->indexing.store->escape, 1);
}

typedef enum result { NO, YES, UNDEFINED } result;

static result call_side(gh_evaluation *run, gh_join_side *side, gh_search search,
                        gh_hashing *work) {
  if (setjmp(*run->indexing.store->escape))
    return UNDEFINED;
  return side(run, search.state, search.values, work) ? YES : NO;
}

/* The plain loop might never evaluate what a side does, so here being undefined is no failure. */
static result attempt(gh_evaluation *run, gh_join_side *side, gh_search search, gh_hashing *work) {
  gh_index_store *store = run->indexing.store;
  __typeof__(run->undefined) outer_handler = run->undefined;
  jmp_buf *outer_escape = store->escape;
  jmp_buf here;
  run->undefined = escape;
  store->escape = &here;
  result outcome = call_side(run, side, search, work);
  run->undefined = outer_handler;
  store->escape = outer_escape;
  return outcome;
}

static gh_index *indexes_of(gh_index_store *store, const gh_join *join) {
  GH_RESERVE(store->joins, (size_t)join->number + 1);
  store->joins.count = store->joins.capacity;
  gh_index **indexes = &store->joins.items[join->number];
  if (!*indexes)
    *indexes = gh_allocate(INDEXES_PER_JOIN, sizeof **indexes);
  return *indexes;
}

static bool serves(const gh_index *index, uint64_t evaluation, gh_search search) {
  const identity *own = &index->identity;
  bool same = own->evaluation == evaluation && own->state == search.state;
  for (uint32_t rest = search.join->inputs; rest && same; rest &= rest - 1)
    same = own->inputs[__builtin_ctz(rest)] == search.values[__builtin_ctz(rest)];
  return same;
}

static gh_index *index_for(const gh_indexing *indexing, gh_search search) {
  gh_index *indexes = indexes_of(indexing->store, search.join);
  for (gh_index *index = indexes; index < indexes + INDEXES_PER_JOIN; index++) {
    if (serves(index, indexing->evaluation, search)) {
      index->last_use = ++indexing->store->clock;
      return index;
    }
  }
  return NULL;
}

static gh_index *least_recently_used(gh_index *indexes) {
  gh_index *oldest = indexes;
  for (gh_index *index = indexes; index < indexes + INDEXES_PER_JOIN; index++)
    oldest = index->last_use < oldest->last_use ? index : oldest;
  return oldest;
}

static gh_index *start_index(const gh_indexing *indexing, gh_search search) {
  gh_index *index = least_recently_used(indexes_of(indexing->store, search.join));
  index->identity.evaluation = indexing->evaluation;
  index->identity.state = search.state;
  for (uint32_t rest = search.join->inputs; rest; rest &= rest - 1)
    index->identity.inputs[__builtin_ctz(rest)] = search.values[__builtin_ctz(rest)];
  index->last_use = ++indexing->store->clock;
  index->spent = index->longest = index->reach = 0;
  return index;
}

static void add(gh_index *index, uint64_t hash, uint64_t value) {
  GH_PUSH(index->entries, (gh_index_entry){hash, value, NULL});
}

/* From the last entry to the first, which leaves each bucket in the order of the domain. */
static void link_entries(gh_index *index) {
  index->shift = (unsigned)__builtin_clzll(index->entries.count | 1);
  index->buckets.count = (size_t)1 << (64 - index->shift);
  GH_RESERVE(index->buckets, index->buckets.count);
  GH_EACH (bucket, index->buckets)
    *bucket = NULL;
  for (size_t i = index->entries.count; i > 0; i--) {
    gh_index_entry *entry = &index->entries.items[i - 1];
    entry->next = index->buckets.items[entry->hash >> index->shift];
    index->buckets.items[entry->hash >> index->shift] = entry;
  }
}

static void build(gh_evaluation *run, gh_search search, gh_index *index) {
  index->spent = 0;
  index->reach = 2 * index->longest;
  index->entries.count = 0;
  gh_hashing work = {.index = index, .turns_left = GH_MIN(index->reach, MOST_TURNS)};
  index->complete = attempt(run, search.join->fill, search, &work) == YES;
  link_entries(index);
  run->indexing.indexed |= gh_join_bit(search.join->number);
}

static void charge(gh_evaluation *run, gh_search search, uint64_t turns) {
  gh_index *index = index_for(&run->indexing, search);
  if (!index)
    index = start_index(&run->indexing, search);
  index->spent += turns;
  index->longest = GH_MAX(index->longest, turns);
  uint64_t due = GH_MAX(LOOPS_BEFORE_BUILDING * index->longest, TURNS_BEFORE_BUILDING);
  if (index->longest > index->reach && index->spent >= due)
    build(run, search, index);
}

static gh_candidates find(gh_evaluation *run, gh_search search) {
  const gh_index *index = index_for(&run->indexing, search);
  if (!index || index->reach == 0)
    return (gh_candidates){.complete = false};
  gh_hashing work = {0};
  result outcome = attempt(run, search.join->probe, search, &work);
  return (gh_candidates){
      .next = outcome == YES ? index->buckets.items[work.hash >> index->shift] : NULL,
      .hash = work.hash,
      .complete = index->complete && outcome != UNDEFINED,
  };
}

void gh_indexing_init(gh_indexing *indexing) {
  gh_index_store *store = gh_allocate(1, sizeof *store);
  *indexing = (gh_indexing){.store = store, .charge = charge, .add = add, .find = find};
}

void gh_indexing_free(gh_indexing *indexing) {
  GH_EACH (indexes, indexing->store->joins) {
    for (size_t i = 0; *indexes && i < INDEXES_PER_JOIN; i++) {
      free((*indexes)[i].entries.items);
      free((*indexes)[i].buckets.items);
    }
    free(*indexes);
  }
  free(indexing->store->joins.items);
  free(indexing->store);
}
