/* The tags of an arena that is marked and swept. White is not yet reached, gray is reached, and
 * black has had its fields reached too. */
#ifndef COLLECTORS_COLORS_H
#define COLLECTORS_COLORS_H

#include "arena.h"

enum { NO_OBJECT, WHITE, GRAY, BLACK };
enum { COLOR_BITS = 2 };

#define COLOR_TABLE_WORDS(heap_words) TAG_TABLE_WORDS(heap_words, COLOR_BITS)

static inline unsigned color_of(const arena *heap, object *target) {
  return arena_tag(heap, block_of(target));
}

static inline void set_color(arena *heap, object *target, unsigned color) {
  arena_set_tag(heap, block_of(target), color);
}

#endif
