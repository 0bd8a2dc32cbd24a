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
  GH_WIDEST_SPAN = 1 << 12, /* of keys, in one record */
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
  gh_reader who;
  uint32_t units; /* whose keys those are */
  uint32_t wide;  /* that read it from keys too far apart to keep */
} gh_readers;

/* In `units`: the key that is the word's own address has read it too. */
#define GH_OWN_KEY_READS (UINT32_C(1) << 31)
/* The key while no unit is being visited. */
#define GH_NO_KEY UINT64_MAX

/* The records of a memory: one for each word that it touches, and for its end. */
typedef struct gh_shadow {
  uint64_t first; /* its address divided by 8 */
  uint64_t count;
  gh_readers *items;
} gh_shadow;

/* NULL if the memory has no such word. */
static inline gh_readers *gh_readers_at(const gh_shadow *shadow, uint64_t address) {
  uint64_t index = (address >> 3) - shadow->first;
  return index < shadow->count ? &shadow->items[index] : NULL;
}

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
  gh_shadow shadows[GH_MAX_MEMORIES];
  size_t shadow_count;
  const gh_shadow *latest_shadow; /* in which an address was last found */
  gh_unit *units;

  void (*begin_visits)(gh_watch *watch, gh_unit *unit, gh_domain_shape shape, bool of_addresses,
                       const uint64_t *inputs, size_t count);
  bool (*next_visit)(gh_watch *watch);
  /* For a list, after each visit. False if the list has changed in a way that is not followed. */
  bool (*follow_link)(gh_watch *watch, uint64_t next);
};

static inline bool gh_inputs_differ(const gh_unit *unit, const uint64_t *inputs, size_t count) {
  uint64_t difference = 0;
  for (size_t i = 0; i < count; i++)
    difference |= unit->inputs[i] ^ inputs[i];
  return difference != 0;
}

static inline bool gh_is_stale(const gh_unit *unit, const uint64_t *inputs, size_t count) {
  return unit->stale || gh_inputs_differ(unit, inputs, count);
}

static inline void gh_note_reading(gh_watch *watch, gh_reading reading) {
  watch->readings[reading] |= watch->bit;
}

static inline uint64_t gh_distance(uint64_t a, uint64_t b) {
  return a > b ? a - b : b - a;
}

/* Of two readers that are far apart, the one nearer to the word is likely its owner, and stays. */
static inline void gh_share_word(const gh_watch *watch, gh_readers *word, uint64_t own_key) {
  uint64_t key = watch->key;
  uint64_t other = gh_key_of(word->who);
  uint64_t other_last = other + (word->who & GH_IN_CHUNK ? 0 : word->who % GH_IN_CHUNK);
  uint64_t first = key < other ? key : other;
  uint64_t span = (key > other_last ? key : other_last) - first;
  if (span < GH_WIDEST_SPAN) {
    word->who = gh_reader_of(first) | span;
    word->units |= watch->bit;
  } else if (gh_distance(key, own_key) < gh_distance(other, own_key)) {
    *word = (gh_readers){watch->reader, watch->bit, word->wide | (word->units & ~GH_OWN_KEY_READS)};
  } else {
    word->wide |= watch->bit;
  }
}

static inline void gh_watch_word(const gh_watch *watch, gh_readers *word, uint64_t address) {
  if (word->wide & watch->bit)
    return;
  if (address >> 3 == watch->key) {
    word->units |= watch->bit | GH_OWN_KEY_READS;
  } else if (watch->key == GH_NO_KEY) {
    word->wide |= watch->bit;
  } else if (word->who == watch->reader || word->who == 0) {
    word->who = watch->reader;
    word->units |= watch->bit;
  } else {
    gh_share_word(watch, word, address >> 3);
  }
}

/* The memory must have that address. */
GH_APART void gh_watch_memory(gh_watch *watch, const gh_shadow *shadow, uint64_t address) {
  gh_watch_word(watch, &shadow->items[(address >> 3) - shadow->first], address);
}

/* Watches a word of whichever memory has it. False if none does. */
GH_APART bool gh_watch_address(gh_watch *watch, uint64_t address) {
  gh_readers *word = gh_readers_at(watch->latest_shadow, address);
  for (size_t memory = 0; !word && memory < watch->shadow_count; memory++)
    word = gh_readers_at(watch->latest_shadow = &watch->shadows[memory], address);
  if (word)
    gh_watch_word(watch, word, address);
  return word != NULL;
}

/* A mapped cell seldom changes, so it is not worth a record of who read it. */
GH_APART void gh_watch_cell(gh_watch *watch, uint64_t address, gh_node node) {
  if (address >> 3 == watch->key)
    gh_note_reading(watch, GH_READS_OWN_CELL);
  else if (node != GH_NO_ABS)
    gh_note_reading(watch, GH_READS_MAPPED_CELL);
  else if (address != 0 && !gh_watch_address(watch, address))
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

static inline void gh_watch_variable(gh_watch *watch, size_t variable) {
  gh_watch_memory(watch, &watch->shadows[variable], watch->shadows[variable].first << 3);
}

/* The result of a comparison with a variable changes only when the variable reaches or leaves the
 * address `threshold`, so that counts as reading the word there. */
GH_APART void gh_watch_threshold(gh_watch *watch, size_t variable, uint64_t threshold) {
  if (gh_watch_address(watch, threshold))
    watch->compared_variables[variable] |= watch->bit;
  else
    gh_watch_variable(watch, variable);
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
