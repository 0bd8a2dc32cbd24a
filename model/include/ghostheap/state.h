/* The ghost state, as flat arrays, and how to read it. The checker owns and changes it; compiled
 * specs only read it. This text is copied into every compiled spec. */
#ifndef GHOSTHEAP_STATE_H
#define GHOSTHEAP_STATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For what is too long to be copied into each place of a compiled spec that uses it. */
#define GH_APART static __attribute__((noinline, unused))

typedef uint32_t gh_node;
#define GH_NO_ABS ((gh_node)0)

typedef struct gh_mapping {
  uintptr_t address;
  gh_node node;
} gh_mapping;

/* A map from addresses to nodes. Aligned addresses that lie close together are in a window with a
 * cell for each word. The rest, the outliers, are in an open hash table. */
typedef struct gh_region {
  uintptr_t base;
  size_t cell_count;
  gh_node *cells;
  uint64_t *occupied; /* a bit for each cell */
  size_t first_word;  /* the words of `occupied` outside these two are zero */
  size_t end_word;
  gh_mapping *outliers;
  size_t outlier_capacity;
  size_t outliers_used; /* counting those that were unmapped again */
  size_t count;
  uintptr_t *addresses; /* by node: where it was last mapped */
  size_t address_capacity;
  bool aliased; /* some node has had two addresses at once */
} gh_region;

/* The rotation takes an unaligned address far outside the window. */
static inline size_t gh_region_cell(const gh_region *region, uintptr_t address) {
  uint64_t offset = address - region->base;
  return offset >> 3 | offset << 61;
}

static inline gh_mapping *gh_region_outlier(const gh_region *region, uintptr_t address) {
  size_t mask = region->outlier_capacity - 1;
  size_t index = (address * UINT64_C(0x9e3779b97f4a7c15)) >> 32 & mask;
  while (region->outliers[index].address != 0 && region->outliers[index].address != address)
    index = (index + 1) & mask;
  return &region->outliers[index];
}

GH_APART __attribute__((pure)) gh_node gh_outlying_node(const gh_region *region,
                                                        uintptr_t address) {
  return region->outliers_used ? gh_region_outlier(region, address)->node : GH_NO_ABS;
}

static inline gh_node gh_region_get(const gh_region *region, uintptr_t address) {
  size_t cell = gh_region_cell(region, address);
  if (__builtin_expect(cell < region->cell_count, 1))
    return region->cells[cell];
  return gh_outlying_node(region, address);
}

static inline uintptr_t gh_region_locate(const gh_region *region, gh_node node) {
  return node < region->address_capacity ? region->addresses[node] : 0;
}

typedef struct gh_region_cursor {
  const gh_region *region;
  size_t word;
  uint64_t bits;
  size_t outlier;
  uintptr_t address;
} gh_region_cursor;

static inline gh_region_cursor gh_region_start(const gh_region *region) {
  return (gh_region_cursor){.region = region, .word = region->first_word};
}

static inline bool gh_region_next(gh_region_cursor *cursor) {
  const gh_region *region = cursor->region;
  while (cursor->bits == 0 && cursor->word < region->end_word)
    cursor->bits = region->occupied[cursor->word++];
  if (cursor->bits != 0) {
    size_t cell = (cursor->word - 1) * 64 + (size_t)__builtin_ctzll(cursor->bits);
    cursor->bits &= cursor->bits - 1;
    cursor->address = region->base + cell * 8;
    return true;
  }
  while (region->outliers_used && cursor->outlier < region->outlier_capacity) {
    const gh_mapping *outlier = &region->outliers[cursor->outlier++];
    cursor->address = outlier->address;
    if (outlier->node != GH_NO_ABS)
      return true;
  }
  return false;
}

typedef enum gh_role {
  GH_ROLE_UNUSED, /* a slot of a stack above its top */
  GH_ROLE_DATA,
  GH_ROLE_POINTER,
  GH_ROLE_EDGE,
  GH_ROLE_WEAK_EDGE,
  GH_ROLE_KEY, /* always followed by its value */
  GH_ROLE_VALUE,
  GH_ROLE_HANDLE, /* a root of a counted set */
} gh_role;

/* What a root or a field holds. With a node, `data` is an offset into it. Without one, `data` is
 * the word itself: zero for nil, a primitive, or a pointer that leads outside the heap. */
typedef struct gh_value {
  uint64_t data;
  gh_node node;
  uint8_t role;
  uint8_t detail;  /* the bytes of data, which edge, or a handle's count */
  uint8_t cleared; /* a weak edge's gh_clearing */
  uint8_t history;
} gh_value;

enum gh_value_history {
  GH_VALUE_WAS_CLEARABLE = 1 << 0, /* at some time since it was last seen */
  GH_VALUE_CAME_LATE = 1 << 1,     /* its target had lapsed before it was stored, or turned weak */
};

enum gh_node_flag {
  GH_NODE_IN_USE = 1 << 0,
  GH_NODE_HELD = 1 << 1, /* the collector has not freed it */
  GH_NODE_MUST_LIVE = 1 << 2,
  GH_NODE_MAY_LIVE = 1 << 3,
  GH_NODE_REFERENCED = 1 << 4,
  GH_NODE_DESTROYED = 1 << 5, /* the plugin has said so */
  GH_NODE_MUST_KEEP = 1 << 6, /* it must live, or a finalizer that has yet to run can reach it */
  GH_NODE_HELD_BACK = 1 << 7, /* a mark for working out the next five */
  GH_NODE_LAPSED = 1 << 8,    /* it has been outside must-live */
  GH_NODE_FINALIZABLE = 1 << 9,
  GH_NODE_CANCELLED = 1 << 10, /* its finalizer need not run */
  GH_NODE_ELIGIBLE = 1 << 11,  /* its finalizer may run */
  GH_NODE_DUE = 1 << 12,       /* a full collection has had to find it dead */
  GH_NODE_IN_BATCH = 1 << 13,  /* and that collection was the first that could */
  GH_NODE_FINALIZED = 1 << 14,
  GH_NODE_PINNED = 1 << 15,
};

/* Its fields are the numbered ones, then the named edges, then a key and a value for each entry. */
typedef struct gh_node_record {
  uint32_t first_field;
  uint32_t field_count;
  uint32_t length;
  uint16_t flags;
  uint8_t kind;
  unsigned weakness : 2;      /* its own, which an edge may override */
  unsigned weak_at_times : 2; /* a change of weakness may lag until the cycle ends */
  unsigned weak_throughout : 2;
} gh_node_record;

typedef struct gh_values {
  gh_value *items;
  size_t count;
  size_t capacity;
} gh_values;

typedef struct gh_nodes {
  gh_node *items;
  size_t count;
  size_t capacity;
} gh_nodes;

/* What the plugin's table declares. */
typedef struct gh_rules {
  bool ephemerons;
  bool snapshot;
  bool in_reverse;
  bool topological;
  bool at_shutdown;
  bool leaves_blocks;
  bool drains;
  bool posthumous; /* finalizers cannot get at their objects, and so keep nothing */
  uint8_t values_cleared;
  uint8_t keys_cleared;
} gh_rules;

/* AbsMem: the graph that the mutator built. */
typedef struct gh_graph {
  struct {
    gh_node_record *items;
    size_t count;
    size_t capacity;
  } nodes;
  gh_values fields;
  gh_values roots;
  gh_nodes finalizable;   /* in the order in which their finalizers were attached */
  uint16_t current_marks; /* which of the liveness flags are up to date */
  uint16_t frozen_marks;  /* and which stay as they are until the operation ends */
  gh_rules rules;
} gh_graph;

static inline gh_value *gh_graph_fields(const gh_graph *graph, gh_node node) {
  return graph->fields.items + graph->nodes.items[node].first_field;
}

/* Whether a field's target can be cleared from it, in an object of this weakness. */
static inline bool gh_is_weak(const gh_value *field, unsigned weakness) {
  enum { KEYS = 1, VALUES = 2 };
  if (field->role == GH_ROLE_POINTER || field->role == GH_ROLE_VALUE)
    return weakness & VALUES;
  return field->role == GH_ROLE_WEAK_EDGE || (field->role == GH_ROLE_KEY && weakness & KEYS);
}

/* The same for whether it keeps its target alive, whatever else lives. */
static inline bool gh_is_strong(const gh_value *field, unsigned weakness) {
  return field->role >= GH_ROLE_KEY
             ? !weakness
             : field->role >= GH_ROLE_POINTER && !gh_is_weak(field, weakness);
}

/* A weak field's gh_clearing. */
static inline unsigned gh_clearing_of(const gh_graph *graph, const gh_value *field) {
  if (field->role == GH_ROLE_WEAK_EDGE)
    return field->cleared;
  return field->role == GH_ROLE_KEY ? graph->rules.keys_cleared : graph->rules.values_cleared;
}

typedef struct gh_peeked_object {
  uint32_t first_word;
  uint32_t field_count;
  uint32_t color;
} gh_peeked_object;

/* What the peeks showed, in the same order of fields as the graph. */
typedef struct gh_survey {
  gh_region index; /* from an address to its place in `objects`, plus one */
  struct {
    gh_peeked_object *items;
    size_t count;
    size_t capacity;
  } objects;
  struct {
    uintptr_t *items; /* the roots come first */
    size_t count;
    size_t capacity;
  } words;
  size_t root_count;
  uint32_t phase; /* a gh_phase */
} gh_survey;

/* A range that the collector exported. `bytes` is the range itself or, in an old state, a copy. */
typedef struct gh_memory {
  uintptr_t start;
  size_t size;
  const unsigned char *bytes;
  const char *name;
} gh_memory;

#define GH_MAX_MEMORIES 64

/* A word of a memory. */
typedef struct gh_change {
  size_t memory;
  size_t offset;
} gh_change;

/* What the contract of a moving collector is stated in. */
typedef struct gh_relocation {
  uint64_t moves;    /* announced so far, even if they were then abandoned */
  uint64_t requests; /* for memory, so far */
  uint64_t hazards;  /* how many have been entered and not left */
  bool at_safepoint; /* the operation under way is one at which objects may move */
} gh_relocation;

typedef struct gh_state gh_state;
struct gh_state {
  gh_graph graph;
  gh_region to_abs; /* also r1, which never differs from it */
  gh_region r2;
  bool tracing;
  uint64_t cycle;         /* how many times tracing has begun */
  uint64_t interruptions; /* finalizers and announced clearings */
  bool refused;           /* a request for memory, in this operation */
  gh_relocation relocation;
  uint64_t lent_bytes; /* in the blocks that are in use */
  gh_survey survey;
  size_t memory_count;
  gh_memory memories[GH_MAX_MEMORIES]; /* those that the spec declares come first, in its order */
  gh_state *old;
  bool changes_are_listed; /* in an old state: these, in order, are the words that differ now */
  const gh_change *changes;
  size_t change_count;
  uint64_t changed_memories; /* a bit for each */
};

#endif
