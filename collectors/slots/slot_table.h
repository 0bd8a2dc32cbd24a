/* Each object has a slot, which never moves, and the program names it by a handle: the slot's index
 * and its generation. Releasing a slot starts its next generation. So every handle of the dead
 * object goes stale at once, wherever it is kept, and is never taken for the slot's next object. A
 * slot whose generations are used up is retired, since counting round again would revive them. */
#ifndef COLLECTORS_SLOTS_SLOT_TABLE_H
#define COLLECTORS_SLOTS_SLOT_TABLE_H

#include "storage.h"

/* An object's values are a head and then a tail. */
typedef enum object_kind {
  /*                head        tail */
  KIND_FREE,     /* -           - */
  KIND_ARRAY,    /* -           its values */
  KIND_TABLE,    /* metatable   a key and a value for each entry */
  KIND_CLOSURE,  /* constants   upvalues */
  KIND_UPVALUE,  /* its value, once it is closed */
  KIND_STRING,   /* -           characters, eight to a word */
  KIND_WEAK_BOX, /* a value that it does not keep alive */
  OBJECT_KIND_END,
} object_kind;

/* White is not yet reached, gray is reached, and black has had its edges followed too. */
typedef enum slot_color { SLOT_WHITE, SLOT_GRAY, SLOT_BLACK } slot_color;

typedef struct slot {
  uint16_t kind;
  uint16_t head;   /* how many values the head has */
  uint32_t length; /* and how many there are in all */
  uint32_t generation;
  uint32_t color;
  block *block; /* NULL if it has no values */
} slot;

typedef struct slot_table {
  slot *start;
  slot *cursor; /* no slot below this can be taken */
  slot *unused; /* no slot from here on has ever been */
  slot *end;
  uint32_t generations; /* how many objects a slot holds before it is retired */
  struct gh_host *host;
} slot_table;

/* The lowest slot that is free, for the caller to give a kind. NULL if there is none. */
slot *slot_table_take(slot_table *self);
void slot_table_release(slot_table *self, slot *dead);

value slot_table_handle(const slot_table *self, const slot *living);

/* NULL, unless the value is a handle whose object is still there. */
slot *slot_table_find(const slot_table *self, value handle);

static inline uint32_t slot_table_index(const slot_table *self, const slot *member) {
  return (uint32_t)(member - self->start);
}

#endif
