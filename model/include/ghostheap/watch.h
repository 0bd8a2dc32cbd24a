/* What compiled code does so that only what a change can affect is evaluated again. This text is
 * copied into every compiled spec, after state.h.
 *
 * A `forall` that must be true for its clause to be true is a unit, and each value of its variable
 * is a key. While a key is evaluated, its reads are watched: each word of memory keeps a record of
 * the keys that read it, and other kinds of read are noted for the unit as a whole. A change then
 * makes those keys pending, and only they are visited the next time. The rest of a clause is
 * watched as a whole, so a clause that nothing has touched is not entered at all. */
#ifndef GHOSTHEAP_WATCH_H
#define GHOSTHEAP_WATCH_H

#ifndef GHOSTHEAP_STATE_H
#include <ghostheap/state.h>
#endif

/* Who has read something: the keys from one on, or one chunk of the long loops within a key. A key
 * is an address divided by 8, or an integer. Zero is no one. */
typedef uint64_t gh_reader;

enum {
  GH_EXTENT_BITS = 19, /* the lowest: how many more keys, or which chunk */
  GH_IN_CHUNK = 1 << GH_EXTENT_BITS,
  GH_KEY_SHIFT = GH_EXTENT_BITS + 1,
  GH_CHUNK_TURNS = 32,
  GH_LONG_LOOP = 64,
  GH_MAX_CAPTURES = 24,
};

#define GH_MAX_KEY ((UINT64_MAX >> GH_KEY_SHIFT) - 1)

static inline gh_reader gh_reader_of(uint64_t key) {
  return (key + 1) << GH_KEY_SHIFT;
}

static inline uint64_t gh_key_of(gh_reader reader) {
  return (reader >> GH_KEY_SHIFT) - 1;
}

/* The readers of one word. The masks have a bit for each unit; units may share one. */
typedef struct gh_readers {
  gh_reader who;  /* besides the key that is the word's own address */
  uint32_t units; /* whose keys those are */
  uint32_t wide;  /* that read it from keys too far apart to keep */
} gh_readers;

/* Reads that are noted for a whole unit. "Own" is the key's address, node or root slot. */
typedef enum gh_reading {
  GH_READS_OWN_CELL,
  GH_READS_OWN_NODE, /* its shape, and perhaps more */
  GH_READS_OWN_FIELDS,
  GH_READS_OWN_ROOT,
  GH_READS_ACROSS_CHUNKS, /* a field of its own node, outside the chunk of that number */
  GH_READS_MAPPED_CELL,
  GH_READS_ANY_CELL,
  GH_READS_ANY_SHAPE,
  GH_READS_ANY_NODE,
  GH_READS_ANY_ROOT,
  GH_READS_ANYTHING,
  GH_READING_COUNT,
} gh_reading;

/* The values of a variable: `length` of them, `step` apart. */
typedef struct gh_extent {
  uint64_t first;
  uint64_t step;
  uint64_t length;
} gh_extent;

typedef enum gh_domain_shape {
  GH_DOMAIN_OTHER,
  GH_DOMAIN_EXTENT,
  GH_DOMAIN_REGION,
  GH_DOMAIN_ROOTS,
  GH_DOMAIN_LIST,
} gh_domain_shape;

/* A unit's domain is a gh_extent, a region's pointer or a list's head, as words. The values that
 * its body takes from outside follow. */
enum { GH_DOMAIN_WORDS = 3 };

typedef struct gh_unit {
  bool stale; /* some key is pending, or all are */
  uint32_t bit;
  uint64_t inputs[GH_DOMAIN_WORDS + GH_MAX_CAPTURES];
  struct gh_agenda *agenda;
} gh_unit;

typedef struct gh_watch gh_watch;
struct gh_watch {
  uint64_t value; /* of the variable, at the key being visited */
  uint64_t key;
  gh_reader reader;
  gh_reader only; /* zero, or the one chunk to visit */
  gh_node node;
  uint32_t bit;

  uint32_t readings[GH_READING_COUNT];

  uint32_t compared_variables[GH_MAX_MEMORIES];
  gh_readers *shadows[GH_MAX_MEMORIES]; /* for each word, and one past the last */
  gh_unit *units;

  void (*share)(gh_watch *watch, gh_readers *word, uint64_t address);
  /* Watches a word of whichever memory has it. False if none does. */
  bool (*watch_address)(gh_watch *watch, uint64_t address);
  void (*begin_visits)(gh_watch *watch, gh_unit *unit, gh_domain_shape shape, bool of_addresses,
                       const uint64_t *inputs, size_t count);
  bool (*next_visit)(gh_watch *watch);
  /* For a list, after each visit. False if the list has changed in a way that is not followed. */
  bool (*follow_link)(gh_watch *watch, uint64_t next);
};

static inline bool gh_is_stale(const gh_unit *unit, const uint64_t *inputs, size_t count) {
  uint64_t difference = unit->stale;
  for (size_t i = 0; i < count; i++)
    difference |= unit->inputs[i] ^ inputs[i];
  return difference != 0;
}

static inline void gh_note_reading(gh_watch *watch, gh_reading reading) {
  watch->readings[reading] |= watch->bit;
}

static inline __attribute__((always_inline)) void gh_watch_word(gh_watch *watch, gh_readers *word,
                                                                uint64_t address) {
  if (word->wide & watch->bit)
    return;
  if (word->who == watch->reader || address >> 3 == watch->key)
    word->units |= watch->bit;
  else
    watch->share(watch, word, address);
}

/* A mapped cell seldom changes, so it is not worth a record of who read it. */
static inline void gh_watch_cell(gh_watch *watch, uint64_t address, gh_node node) {
  if (address >> 3 == watch->key)
    gh_note_reading(watch, GH_READS_OWN_CELL);
  else if (node != GH_NO_ABS)
    gh_note_reading(watch, GH_READS_MAPPED_CELL);
  else if (address != 0 && !watch->watch_address(watch, address))
    gh_note_reading(watch, GH_READS_ANY_CELL);
}

static inline void gh_watch_node(gh_watch *watch, gh_node node) {
  gh_note_reading(watch, node == watch->node ? GH_READS_OWN_NODE : GH_READS_ANY_SHAPE);
}

static inline gh_reader gh_chunk_of(uint64_t key, uint64_t turn) {
  return gh_reader_of(key) | GH_IN_CHUNK | turn / GH_CHUNK_TURNS;
}

static inline void gh_watch_field(gh_watch *watch, gh_node node, uint64_t field,
                                  uint64_t field_count) {
  gh_note_reading(watch, node == watch->node ? GH_READS_OWN_FIELDS : GH_READS_ANY_NODE);
  if (field_count > GH_LONG_LOOP && watch->reader != gh_chunk_of(watch->key, field))
    gh_note_reading(watch, GH_READS_ACROSS_CHUNKS);
}

static inline void gh_watch_variable(gh_watch *watch, const gh_state *state, size_t variable) {
  gh_watch_word(watch, watch->shadows[variable], state->memories[variable].start);
}

/* The result of a comparison with a variable changes only when the variable reaches or leaves the
 * address `threshold`, so that counts as reading the word there. */
static inline void gh_watch_threshold(gh_watch *watch, const gh_state *state, size_t variable,
                                      uint64_t threshold) {
  if (watch->watch_address(watch, threshold))
    watch->compared_variables[variable] |= watch->bit;
  else
    gh_watch_variable(watch, state, variable);
}

/* The turns to take of a loop inside a key. A long one is watched, and visited, chunk by chunk. */
typedef struct gh_turns {
  uint64_t first;
  uint64_t end;
  bool in_chunks;
} gh_turns;

static inline gh_turns gh_begin_turns(const gh_watch *watch, uint64_t length) {
  bool in_chunks = length > GH_LONG_LOOP && length <= (uint64_t)GH_IN_CHUNK * GH_CHUNK_TURNS &&
                   !(watch->reader & GH_IN_CHUNK);
  if (!in_chunks || !watch->only)
    return (gh_turns){0, length, in_chunks};
  uint64_t first = watch->only % GH_IN_CHUNK * GH_CHUNK_TURNS;
  return (gh_turns){first, first + GH_CHUNK_TURNS < length ? first + GH_CHUNK_TURNS : length, true};
}

static inline void gh_take_turn(gh_watch *watch, gh_turns turns, uint64_t turn) {
  if (turns.in_chunks)
    watch->reader = gh_chunk_of(watch->key, turn);
}

static inline void gh_end_turns(gh_watch *watch, gh_turns turns) {
  if (turns.in_chunks)
    watch->reader = gh_reader_of(watch->key);
}

#endif
