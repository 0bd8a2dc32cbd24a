/* AFL++'s custom mutator, which varies a recipe step by step. */
#include "../search/recipe.h"

#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

/* Each input costs AFL++ as much as dozens of operations do, so it should carry many. */
enum { MOST_ADDED = 12 };

typedef struct mutator {
  dice luck;
  recipe result;
  recipe other;
} mutator;

EXPORTED void *afl_custom_init(void *afl, unsigned seed);
EXPORTED size_t afl_custom_fuzz(void *data, const uint8_t *input, size_t size, uint8_t **output,
                                const uint8_t *other, size_t other_size, size_t max_size);
EXPORTED void afl_custom_deinit(void *data);

void *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  mutator *self = calloc(1, sizeof *self);
  if (self)
    self->luck.state = seed;
  return self;
}

/* Now and then it starts afresh, since a variation keeps the habits of what it came from. */
size_t afl_custom_fuzz(void *data, const uint8_t *input, size_t size, uint8_t **output,
                       const uint8_t *other, size_t other_size, size_t max_size) {
  mutator *self = data;
  recipe_from_bytes(&self->result, input, size);
  recipe_from_bytes(&self->other, other, other ? other_size : 0);
  if (one_in(&self->luck, 4))
    invent_recipe(&self->result, &self->luck);
  else
    vary_recipe(&self->result, &self->other, &self->luck);
  for (uint32_t more = roll_below(&self->luck, MOST_ADDED); more > 0; more--)
    insert_moves(&self->result, self->result.count, &self->luck);
  *output = (uint8_t *)&self->result;
  return GH_MIN(recipe_size(&self->result), max_size);
}

void afl_custom_deinit(void *data) {
  free(data);
}
