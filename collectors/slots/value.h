/* What an interpreter's variable holds: nil, an integer, or a handle of an object.
 *
 *                63           32 31            2 1 0
 *     nil       |               0               | 0 |
 *     integer   |          the number           | 1 |
 *     handle    |  generation   |  slot's index | 2 |
 */
#ifndef COLLECTORS_SLOTS_VALUE_H
#define COLLECTORS_SLOTS_VALUE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct value {
  uint64_t bits;
} value;

enum { INTEGER_TAG = 1, HANDLE_TAG = 2, VALUE_TAG_BITS = 2, VALUE_TAG_MASK = 3 };

#define NIL ((value){0})

static inline bool is_same(value a, value b) {
  return a.bits == b.bits;
}

static inline bool is_integer(value self) {
  return (self.bits & VALUE_TAG_MASK) == INTEGER_TAG;
}

static inline bool is_handle(value self) {
  return (self.bits & VALUE_TAG_MASK) == HANDLE_TAG;
}

/* The number has 62 bits. */
static inline value integer_value(int64_t number) {
  return (value){(uint64_t)number << VALUE_TAG_BITS | INTEGER_TAG};
}

static inline int64_t integer_in(value self) {
  return (int64_t)self.bits >> VALUE_TAG_BITS;
}

static inline value handle_value(uint32_t index, uint32_t generation) {
  return (value){(uint64_t)generation << 32 | index << VALUE_TAG_BITS | HANDLE_TAG};
}

static inline uint32_t index_in(value handle) {
  return (uint32_t)handle.bits >> VALUE_TAG_BITS;
}

static inline uint32_t generation_in(value handle) {
  return (uint32_t)(handle.bits >> 32);
}

#endif
