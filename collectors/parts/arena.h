/* A heap's words, and a side table that has a tag of one or two bits for each. The first word of
 * every object's block has a tag other than zero, and no other word has. So the table leads from an
 * interior pointer to its object, and from one object to the next. */
#ifndef COLLECTORS_ARENA_H
#define COLLECTORS_ARENA_H

#include "object.h"

#define TAG_TABLE_WORDS(heap_words, tag_bits) (((heap_words) * (tag_bits) + 63) / 64)

typedef struct arena {
  word *start;
  word *end;
  word *tags;
  unsigned tag_bits;
  struct gh_host *host;
} arena;

/* Whether a root or a field leads into the heap, whose end is just past its last object. */
bool arena_holds(const arena *self, const void *pointer);

unsigned arena_tag(const arena *self, const word *block);
void arena_set_tag(arena *self, const word *block, unsigned tag);
void arena_clear_tags(arena *self, const word *from, const word *limit);

/* The first block at or after `from`. If none starts below `limit`, the result is not below it. */
word *arena_next_block(const arena *self, const word *from, word *limit);

/* The last block below `from`, if one starts at or above `limit`. Otherwise NULL, or a block below
 * `limit`. */
word *arena_previous_block(const arena *self, const word *from, const word *limit);

/* The object that a reference or an interior pointer belongs to. */
object *arena_object_around(const arena *self, const void *pointer);

#endif
