/* Seeded runs of the sweeper and the free space, against a plain list of what was allocated. */
#include "../parts/sweeper.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { WORDS = 1000, PLACES = 40, SEEDS = 20, TURNS = 2000, MOST_RECORDS = 40 };

static const descriptor vector = {.rank = 1, .record_bytes = sizeof(word)};

typedef struct world {
  word heap[WORDS];
  word tags[COLOR_TABLE_WORDS(WORDS)];
  arena arena;
  free_space free;
  sweeper sweeper;
  object *objects[PLACES];
} world;

static void create(world *self) {
  *self = (world){.arena = {self->heap, self->heap + WORDS, self->tags, COLOR_BITS},
                  .sweeper = {&self->arena, &self->free, self->heap}};
  free_space_create(&self->free, (chunk){self->heap, self->heap + WORDS}, NULL);
}

/* Every record holds the object's own address, so an overlap shows. */
static object *allocate(world *self, uint32_t length) {
  word *block = free_space_take(&self->free, words_needed(&vector, &length));
  if (!block)
    return NULL;
  object *fresh = object_create(block, &vector, &length, NULL);
  set_color(&self->arena, fresh, WHITE);
  for (uint32_t i = 0; i < length; i++)
    ((object **)object_records(fresh))[i] = fresh;
  return fresh;
}

static bool is_intact(object *target) {
  bool intact = *object_hash(target) == 0 && target->type == &vector;
  for (uint32_t i = 0; intact && i < object_length(target); i++)
    intact = ((object **)object_records(target))[i] == target;
  return intact;
}

/* Fills an empty place or empties a full one, and returns the object that it held. */
static object *churn(world *self, unsigned *seed) {
  object **place = &self->objects[rand_r(seed) % PLACES];
  object *held = *place;
  *place = held ? NULL : allocate(self, (uint32_t)rand_r(seed) % MOST_RECORDS);
  if (held && !is_intact(held))
    cr_assert_fail("an object was overwritten");
  return held;
}

Test(sweeper, freeing_objects_one_by_one_gives_back_every_word) {
  for (unsigned run = 0; run < SEEDS; run++) {
    world self;
    create(&self);
    for (unsigned turn = 0, seed = run; turn < TURNS; turn++) {
      object *dead = churn(&self, &seed);
      if (dead)
        sweeper_free_object(&self.sweeper, dead);
      if (turn % 100 == 0)
        sweeper_gather_gaps(&self.sweeper);
    }
    for (size_t i = 0; i < PLACES; i++)
      if (self.objects[i])
        sweeper_free_object(&self.sweeper, self.objects[i]);
    cr_assert_eq(self.free.wilderness.start, self.heap, "seed %u", run);
    cr_assert(!self.free.list.first && !self.free.scraps.first, "seed %u", run);
  }
}

Test(sweeper, allocating_between_steps_harms_no_object) {
  for (unsigned run = 0; run < SEEDS; run++) {
    world self;
    create(&self);
    size_t dropped = 0;
    size_t freed = 0;
    for (unsigned cycle = 0, seed = run; cycle < 50; cycle++) {
      for (size_t i = 0; i < PLACES; i++)
        if (self.objects[i])
          set_color(&self.arena, self.objects[i], BLACK);
      size_t dead = dropped;
      sweeper_begin(&self.sweeper);
      for (sweep_outcome last = SWEEP_KEPT; last != SWEEP_ENDED; freed += last == SWEEP_FREED) {
        dropped += churn(&self, &seed) != NULL;
        last = sweeper_step(&self.sweeper);
      }
      cr_assert_eq(freed, dead, "seed %u", run);
    }
    cr_assert_gt(freed, 0);
  }
}
