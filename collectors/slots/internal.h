/* What the files of the heap share. */
#ifndef COLLECTORS_SLOTS_INTERNAL_H
#define COLLECTORS_SLOTS_INTERNAL_H

#include "ghost.h"
#include "slots.h"

enum { ENTRY_VALUES = 2 }; /* a key, and then its value */

/* Moves an object's values to a new block. This may collect, so the object must be rooted. False if
 * there is no room, and the object is then as it was. */
bool slots_resize(slots *self, slot *holder, size_t capacity);

/* Gives back an object's block and its slot. */
void slots_free(slots *self, slot *dead);

/* Gives back most of the block of a table that is at most a quarter full, in place. */
void slots_trim(slots *self, slot *table);

#endif
