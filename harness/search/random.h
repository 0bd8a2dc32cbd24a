/* SplitMix64, and the few distributions that the search draws from. */
#ifndef HARNESS_RANDOM_H
#define HARNESS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
  uint64_t state;
} dice;

static inline uint64_t roll(dice *self) {
  uint64_t bits = self->state += UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

static inline dice seeded(const uint64_t *numbers, int count) {
  dice self = {0};
  for (int i = 0; i < count; i++)
    self.state = roll(&self) ^ numbers[i];
  return self;
}

/* `count` is not zero. */
static inline uint32_t roll_below(dice *self, uint32_t count) {
  return (uint32_t)((roll(self) >> 32) * count >> 32);
}

static inline bool one_in(dice *self, uint32_t count) {
  return roll_below(self, count) == 0;
}

/* From `min` to `max`, with each order of magnitude above `min` as likely as the next. */
static inline uint64_t roll_magnitude(dice *self, uint64_t min, uint64_t max) {
  if (min >= max)
    return min;
  uint32_t bits = 64 - (uint32_t)__builtin_clzll(max - min);
  uint64_t limit = UINT64_MAX >> (63 - roll_below(self, bits));
  uint64_t value = roll(self) & limit;
  return min + (value <= max - min ? value : value % (max - min + 1));
}

/* One of the bits that are set, of which there is at least one. */
static inline uint32_t roll_bit(dice *self, uint32_t bits) {
  for (uint32_t skip = roll_below(self, (uint32_t)__builtin_popcount(bits)); skip > 0; skip--)
    bits &= bits - 1;
  return (uint32_t)__builtin_ctz(bits);
}

#endif
