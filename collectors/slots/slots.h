/* An interpreter's heap. The program holds handles, never pointers, and the heap checks each one
 * that it is given. So a forgotten root costs an error, SLOTS_STALE, and damages nothing.
 *
 * slots_new and slots_put may collect. Each keeps its own operands alive, and any other object that
 * the program still wants must be reachable from a root. A call that fails changes no object. */
#ifndef COLLECTORS_SLOTS_H
#define COLLECTORS_SLOTS_H

#include "../parts/gray_set.h"
#include "slot_table.h"

typedef enum slots_status {
  SLOTS_OK,
  SLOTS_STALE,   /* a handle's object has been collected */
  SLOTS_NO_ROOM, /* even after a collection */
  SLOTS_MISUSE,  /* it is not an object, is of the wrong kind, or has no such field */
} slots_status;

typedef enum root_set_name {
  HOST_HANDLES,
  VALUE_STACK,
  CALL_FRAMES,
  GLOBAL_VARIABLES,
  OPEN_UPVALUES,
  CONSTANT_POOLS,
  INTERN_TABLE,
  TEMPORARIES,
  ROOT_SET_COUNT,
} root_set_name;

/* The ways in which one object keeps another alive. */
typedef enum edge_kind_name {
  ARRAY_VALUES,
  TABLE_KEYS,
  TABLE_VALUES,
  METATABLE,
  CLOSURE_UPVALUES,
  CLOSURE_CONSTANTS,
  CLOSED_UPVALUE,
  EDGE_KIND_COUNT,
} edge_kind_name;

/* A call frame is the closure that is running, and then a raw word for the program counter. */
enum { CALL_FRAME_WORDS = 2 };

/* The heap itself needs this many temporaries, above those of the program. */
enum { OWN_TEMPORARIES = 3 };

/* Only slots_open and slots_close call this. */
typedef struct slots_allocator {
  void *(*allocate)(void *context, size_t bytes); /* NULL if it cannot */
  void (*free)(void *context, void *memory);      /* which may be NULL */
  void *context;
} slots_allocator;

typedef struct slots_config {
  slots_allocator allocator;
  uint32_t slot_count;  /* from 1 to 2^30 */
  uint32_t generations; /* at least 1; UINT32_MAX, except to test retirement */
  uint32_t limit;       /* the objects never take more bytes than this */
  uint32_t floor;       /* the least threshold */
  uint32_t worklist;    /* at least 1: a small one costs only time */
  uint32_t root_words[ROOT_SET_COUNT];
} slots_config;

/* The roots are the words from `start` up to `top`. */
typedef struct root_stack {
  value *start;
  value *top;
  value *end;
} root_stack;

typedef struct slots {
  slots_config config;
  slot_table table;
  storage storage;
  root_stack roots[ROOT_SET_COUNT]; /* one after another in memory */
  gray_set worklist;                /* an item is a slot's index */
  size_t charged;                   /* exactly the bytes of every object's slot and block */
  size_t threshold;                 /* a request that would take `charged` past this collects */
  struct gh_host *host;
} slots;

/* NULL if the allocator fails. With GH_NO_GHOST, `host` is never used and can be NULL. */
slots *slots_open(slots_config config, struct gh_host *host);
void slots_close(slots *self);

/* Adds roots that are nil, and returns the first, or NULL if the set is full. They stay where they
 * are, for the program to read and write, until they are popped. This is also how a C function
 * keeps an object across an allocation:
 *
 *     value *scope = slots_push(heap, TEMPORARIES, 2);
 *     slots_new(heap, table_shape(), &scope[0]);
 *     slots_new(heap, string_shape(1), &scope[1]);
 *     ...
 *     slots_pop(heap, TEMPORARIES, scope);
 */
value *slots_push(slots *self, root_set_name set, size_t count);
/* Drops this root, and every one that was pushed after it. */
void slots_pop(slots *self, root_set_name set, value *first);

/* One of these six. */
typedef struct shape {
  object_kind kind;
  uint16_t head;
  uint32_t tail;
} shape;

#define array_shape(length) ((shape){KIND_ARRAY, 0, length})
#define table_shape() ((shape){KIND_TABLE, 1, 0})
#define closure_shape(constants, upvalues) ((shape){KIND_CLOSURE, constants, upvalues})
#define upvalue_shape() ((shape){KIND_UPVALUE, 1, 0})
#define string_shape(words) ((shape){KIND_STRING, 0, words})
#define weak_box_shape() ((shape){KIND_WEAK_BOX, 1, 0})

/* The object is all nil or zero. `result` is written only on success. */
slots_status slots_new(slots *self, shape wanted, value *result);
void slots_collect(slots *self);

/* Fields are numbered through the head and then the tail. A table's only field is its metatable,
 * and a string has none. A weak box whose object is gone gives SLOTS_STALE. `result` is nil after
 * any error. */
slots_status slots_get(const slots *self, value holder, uint32_t field, value *result);
slots_status slots_set(slots *self, value holder, uint32_t field, value item);

/* An entry that is absent is nil, and putting nil removes one. */
slots_status slots_look_up(const slots *self, value table, value key, value *result);
slots_status slots_put(slots *self, value table, value key, value item);
/* The key of the entry with this number, or nil after the last. */
slots_status slots_key(const slots *self, value table, uint32_t number, value *result);

/* The characters stay where they are for as long as the string lives. */
slots_status slots_characters(slots *self, value string, char **result);

#endif
