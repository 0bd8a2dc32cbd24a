/* States, as the search keeps them. */
#ifndef HARNESS_ROWS_H
#define HARNESS_ROWS_H

#include <stddef.h>
#include <stdint.h>

enum { WIDEST_KEY = 256 }; /* in limbs */

/* A key is all of a state, and no digest of it. Zeros at its end do not change its meaning, and the
 * key of a fresh heap is all zero. */
typedef struct state_key {
  const uint32_t *limbs;
  uint32_t width;
} state_key;

/* Each row is the number of the state that it was reached from, and then its key. Whoever owns
 * `limbs` sees to it that there is room. */
typedef struct rows {
  uint32_t *limbs;
  size_t count;
  uint32_t width; /* of a key */
} rows;

static inline uint32_t *row_at(const rows *self, size_t index) {
  return self->limbs + index * (self->width + 1);
}

static inline state_key key_at(const rows *self, size_t index) {
  return (state_key){row_at(self, index) + 1, self->width};
}

static inline uint32_t limb_of(state_key whole, uint32_t index) {
  return index < whole.width ? whole.limbs[index] : 0;
}

static inline size_t bytes_of_rows(size_t count, uint32_t width) {
  return count * (width + 1) * sizeof(uint32_t);
}

/* Does nothing if they are that wide already. */
void widen_rows(rows *self, uint32_t width);
void add_row(rows *self, uint32_t parent, state_key state);

#endif
