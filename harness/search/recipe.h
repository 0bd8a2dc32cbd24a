/* A recipe is a trace in the form that searches vary and that AFL++ stores: a header, and a row of
 * steps of one size. Any bytes are a recipe. A step is an operation, whose operands are brought
 * into range, or else the seed of a few random moves, which fit whatever heap they meet. */
#ifndef HARNESS_RECIPE_H
#define HARNESS_RECIPE_H

#include "random.h"

#include <ghostheap/collector.h>

enum { MAX_RECIPE_STEPS = 256 };

typedef struct recipe_step {
  uint8_t is_literal; /* in its lowest bit */
  uint8_t code;
  uint8_t choice;
  uint8_t access;
  uint16_t slots[4]; /* the target, the source, the holder and the key */
  uint32_t index;
  uint64_t number;
} recipe_step;

typedef struct recipe {
  uint64_t habits;
  uint32_t settings[GH_MAX_DECLARED]; /* zero is the standard, and the rest count from the least */
  recipe_step steps[MAX_RECIPE_STEPS];
  size_t count; /* is not one of its bytes */
} recipe;

/* Its bytes are those at its address. */
size_t recipe_size(const recipe *self);
void recipe_from_bytes(recipe *self, const void *bytes, size_t size);
void recipe_assign(recipe *to, const recipe *from);

/* These do nothing to a recipe that is full. */
void insert_step(recipe *self, size_t place, recipe_step step);
void insert_moves(recipe *self, size_t place, dice *luck);

/* Random settings, habits and moves. */
void invent_recipe(recipe *self, dice *luck);
/* Makes a few changes, each to whole steps or to one operand or setting. `other` may be NULL. */
void vary_recipe(recipe *self, const recipe *other, dice *luck);

#endif
