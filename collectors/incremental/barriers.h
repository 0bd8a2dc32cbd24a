/* How a program changes pointers in the heap, and reads containers, while a cycle may be under way.
 * A plain object's fields can be read directly. */
#ifndef COLLECTORS_INCREMENTAL_BARRIERS_H
#define COLLECTORS_INCREMENTAL_BARRIERS_H

#include "incremental.h"

/* `slot` is a pointer field or an element of `holder`. */
void *incremental_read(incremental *self, object *holder, void *const *slot);
void incremental_write(incremental *self, object *holder, void **slot, void *value);

/* Writes `count` slots in a row, as memmove does. */
void incremental_write_many(incremental *self, object *holder, void **slots, void *const *values,
                            size_t count);

/* NULL if the container has no entry under this key. */
void *incremental_look_up(incremental *self, object *container, const object *key);

/* The key of the entry of this number, oldest first, or NULL if there are no more. */
object *incremental_key_at(incremental *self, object *container, size_t number);

/* A NULL value deletes the entry. Adding one may collect, and is false if there is no room. */
bool incremental_put(incremental *self, object *container, object *key, void *value);

void incremental_set_weakness(incremental *self, object *container, unsigned weakness);

#endif
