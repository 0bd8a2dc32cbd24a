/* What a compiled spec exports, and what its code is written in. This text is copied into every
 * compiled spec, after state.h. */
#ifndef GHOSTHEAP_COMPILED_H
#define GHOSTHEAP_COMPILED_H

#ifndef GHOSTHEAP_STATE_H
#include <ghostheap/state.h>
#endif

typedef enum gh_type {
  GH_TYPE_BOOL,
  GH_TYPE_INT,
  GH_TYPE_ADDR,
  GH_TYPE_NODE,
  GH_TYPE_REGION,
  GH_TYPE_MEMORY,
  GH_TYPE_COLOR,
} gh_type;

/* What an expression reads. Only what a clause reads under old() is ever copied. */
enum gh_use {
  GH_USES_GRAPH = 1 << 0,
  GH_USES_TO_ABS = 1 << 1,
  GH_USES_R2 = 1 << 2,
  GH_USES_SURVEY = 1 << 3,
  GH_USES_MEMORY = 1 << 4,
  GH_USES_TRACING = 1 << 5,
  GH_USES_COLORS = 1 << 6,
  GH_USES_FREES = 1 << 7,
  GH_USES_GHOST_CALLS = 1 << 8,
};

/* The operations, as a spec tells them apart. */
typedef enum gh_event {
  GH_ON_INITIALIZE,
  GH_ON_ALLOCATE,
  GH_ON_READ,
  GH_ON_WRITE,
  GH_ON_COPY,
  GH_ON_STEP,
  GH_ON_COLLECT,
  GH_ON_OTHER,
  GH_EVENT_COUNT,
} gh_event;

#define GH_MAX_ARGUMENTS 3
#define GH_MAX_CLAUSES 1024
#define GH_MAX_NOTES 48
#define GH_MAX_RANGE (UINT64_C(1) << 32)

/* A piece of a spec's text. */
typedef struct gh_site {
  const char *text;
  const char *file;
  uint32_t line;
  uint32_t column;
} gh_site;

typedef enum gh_note_kind {
  GH_NOTE_VARIABLE,
  GH_NOTE_ROOT,  /* a variable that ranges over the roots */
  GH_NOTE_FIELD, /* one that ranges over the fields of the node `other` */
  GH_NOTE_CALL,
  GH_NOTE_TRUTH,
  GH_NOTE_COMPARISON, /* of `value` with `other` */
} gh_note_kind;

/* One step of a witness. */
typedef struct gh_note {
  gh_note_kind kind;
  uint32_t site;
  gh_type type;
  uint64_t value;
  uint64_t other;
  const char *relation;
} gh_note;

typedef struct gh_evaluation gh_evaluation;
struct gh_evaluation {
  uint64_t arguments[GH_MAX_ARGUMENTS];
  /* Abandons the clause, which fails. `problem` is a printf format for the one value. */
  void (*undefined)(gh_evaluation *run, uint32_t site, const char *problem, uint64_t value);
  void (*mark_live)(gh_graph *graph, uint8_t flag);
  size_t note_count;
  gh_note notes[GH_MAX_NOTES];
};

typedef enum gh_outcome { GH_CLAUSE_FALSE, GH_CLAUSE_TRUE, GH_CLAUSE_OUT_OF_PHASE } gh_outcome;
typedef gh_outcome gh_clause_function(gh_evaluation *run, gh_state *state);
typedef enum gh_clause_kind { GH_INVARIANT, GH_REQUIRES, GH_ENSURES } gh_clause_kind;

typedef struct gh_clause {
  uint32_t site; /* its name */
  const char *description;
  gh_clause_kind kind;
  uint32_t events; /* a bit for each gh_event */
  bool at_every_checkpoint;
  uint32_t first_checkpoint; /* the sites that name its checkpoints */
  uint32_t checkpoint_count;
  uint32_t uses;
  uint32_t old_uses;
  const char *undefined_observer; /* NULL, or a phrase that says which one it needs */
  gh_clause_function *check;
  gh_clause_function *explain; /* the same, and leaves notes */
} gh_clause;

typedef struct gh_import {
  uint32_t site;
  bool is_variable;
} gh_import;

typedef struct gh_spec {
  const gh_site *sites;
  const gh_clause *clauses;
  size_t clause_count;
  const gh_import *memories;
  size_t memory_count;
} gh_spec;

#define GH_SPEC_SYMBOL "gh_compiled_spec"

static inline __attribute__((cold, noreturn)) void
gh_undefined(gh_evaluation *run, uint32_t site, const char *problem, uint64_t value) {
  run->undefined(run, site, problem, value);
  __builtin_unreachable();
}

static inline void gh_leave_note(gh_evaluation *run, gh_note note) {
  if (run->note_count == GH_MAX_NOTES)
    run->note_count--;
  run->notes[run->note_count++] = note;
}

static inline uint64_t gh_divide(gh_evaluation *run, uint32_t site, uint64_t a, uint64_t b) {
  if (b == 0)
    gh_undefined(run, site, "divides %ld by zero", a);
  return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static inline uint64_t gh_remainder(gh_evaluation *run, uint32_t site, uint64_t a, uint64_t b) {
  return a - gh_divide(run, site, a, b) * b;
}

static inline uint64_t gh_shift_count(gh_evaluation *run, uint32_t site, uint64_t bits) {
  if (bits > 63)
    gh_undefined(run, site, "shifts by %ld bits", bits);
  return bits;
}

static inline uint64_t gh_read(gh_evaluation *run, uint32_t site, const gh_memory *memory,
                               uint64_t address, size_t width) {
  uint64_t offset = address - memory->start;
  uint64_t word = 0;
  if (offset >= memory->size || memory->size - offset < width)
    gh_undefined(run, site, "reads %#lx, which is outside that memory", address);
  if (address % width != 0)
    gh_undefined(run, site, "reads %#lx, which is not aligned", address);
  __builtin_memcpy(&word, memory->bytes + offset, width);
  return word;
}

static inline uint64_t gh_memory_end(const gh_memory *memory) {
  return memory->start + memory->size;
}

static inline uint64_t gh_read_variable(const gh_memory *memory) {
  uint64_t word = 0;
  if (memory->size == sizeof word)
    __builtin_memcpy(&word, memory->bytes, sizeof word);
  else
    __builtin_memcpy(&word, memory->bytes, memory->size);
  return word;
}

/* The offset of the first word from `offset` on that differs from its old self. */
static inline uint64_t gh_next_change(const gh_state *state, uint64_t index, uint64_t offset) {
  const gh_memory *now = &state->memories[index];
  const unsigned char *before = state->old->memories[index].bytes;
  enum { STRIDE = 256 };
  while (offset + STRIDE <= now->size &&
         !__builtin_memcmp(now->bytes + offset, before + offset, STRIDE))
    offset += STRIDE;
  for (; offset + 8 <= now->size; offset += 8)
    if (__builtin_memcmp(now->bytes + offset, before + offset, 8) != 0)
      return offset;
  bool tail_differs = offset < now->size && __builtin_memcmp(now->bytes + offset, before + offset,
                                                             now->size - offset) != 0;
  return tail_differs ? offset : now->size;
}

/* How many values a range has. `ordered` is whether its start is below its end. */
static inline uint64_t gh_range_length(gh_evaluation *run, uint32_t site, bool ordered,
                                       uint64_t span, uint64_t step) {
  if ((int64_t)step <= 0)
    gh_undefined(run, site, "has a step of %ld", step);
  uint64_t length = ordered ? (span - 1) / step + 1 : 0;
  if (length > GH_MAX_RANGE)
    gh_undefined(run, site, "ranges over %lu values", length);
  return length;
}

/* Brent's cycle detection, for a walk along a linked list. */
typedef struct gh_list_walk {
  uint64_t steps;
  uint64_t landmark;
} gh_list_walk;

static inline bool gh_list_goes_on(gh_evaluation *run, uint32_t site, gh_list_walk *walk,
                                   uint64_t address) {
  if (address == 0)
    return false;
  if (address == walk->landmark)
    gh_undefined(run, site, "runs in a circle through %#lx", address);
  if (++walk->steps > GH_MAX_RANGE)
    gh_undefined(run, site, "has not ended after %lu steps", GH_MAX_RANGE);
  if ((walk->steps & (walk->steps - 1)) == 0)
    walk->landmark = address;
  return true;
}

static inline const gh_node_record *gh_record_of(gh_evaluation *run, uint32_t site,
                                                 const gh_state *state, gh_node node) {
  if (node == GH_NO_ABS)
    gh_undefined(run, site, "is applied to NO_ABS", 0);
  if (node >= state->graph.nodes.count)
    gh_undefined(run, site, "is applied to #%lu, which did not exist yet", node);
  return &state->graph.nodes.items[node];
}

static inline const gh_value *gh_field_of(gh_evaluation *run, uint32_t site, const gh_state *state,
                                          gh_node node, uint64_t field) {
  const gh_node_record *record = gh_record_of(run, site, state, node);
  if (field >= record->field_count)
    gh_undefined(run, site, "names field %ld, which that node lacks", field);
  return &state->graph.fields.items[record->first_field + field];
}

static inline uint64_t gh_root_index(gh_evaluation *run, uint32_t site, uint64_t slot,
                                     size_t count) {
  if (slot >= count)
    gh_undefined(run, site, "names root %ld, which does not exist", slot);
  return slot;
}

static inline const gh_value *gh_root_of(gh_evaluation *run, uint32_t site, const gh_state *state,
                                         uint64_t slot) {
  return &state->graph.roots.items[gh_root_index(run, site, slot, state->graph.roots.count)];
}

static inline bool gh_is_strong(gh_evaluation *run, uint32_t site, const gh_state *state,
                                gh_node node, uint64_t field) {
  enum { WEAK_VALUES = 2 };
  uint8_t role = gh_field_of(run, site, state, node, field)->role;
  uint8_t weakness = state->graph.nodes.items[node].weak_at_times;
  return role == GH_ROLE_EDGE || (role == GH_ROLE_POINTER && !(weakness & WEAK_VALUES)) ||
         (role >= GH_ROLE_KEY && !weakness);
}

static inline bool gh_is_live(gh_evaluation *run, uint32_t site, gh_state *state, gh_node node,
                              uint8_t flag) {
  if (!(state->graph.current_marks & flag))
    run->mark_live(&state->graph, flag);
  return gh_record_of(run, site, state, node)->flags & flag;
}

static inline const gh_peeked_object *gh_peeked(gh_evaluation *run, uint32_t site,
                                                const gh_state *state, uint64_t address) {
  gh_node place = gh_region_get(&state->survey.index, address);
  if (place == 0)
    gh_undefined(run, site, "peeks at %#lx, which is no object", address);
  return &state->survey.objects.items[place - 1];
}

static inline uint64_t gh_peeked_field(gh_evaluation *run, uint32_t site, const gh_state *state,
                                       uint64_t address, uint64_t field) {
  const gh_peeked_object *object = gh_peeked(run, site, state, address);
  if (field >= object->field_count)
    gh_undefined(run, site, "peeks at field %ld, which that object lacks", field);
  return state->survey.words.items[object->first_word + field];
}

#endif
