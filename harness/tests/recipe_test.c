
#include "../run/worker.h"
#include "../trace/syntax.h"
#include "sample.h"

#include "testing.h"

#include <stdlib.h>

SCRATCH_SUITE(recipe);

static const char *const names[] = {"mini-incremental", "cheney", "slots"};

static subject subject_for(const char *name) {
  static const gh_spec no_clauses;
  gh_error error;
  const plugin *loaded =
      load_plugin(text_of(BUILD_DIR "/" GHOSTHEAP_LIBRARY "/collectors/%s.so", name), &error);
  cr_assert(loaded, "%s", error.message);
  return (subject){loaded, loaded, &no_clauses, .depth = GH_DEPTH_GHOST, .checking = GH_CHECK_FULL};
}

/* The caller frees it. */
static trace follow(worker *runs, const subject *checked, const recipe *given) {
  trace_header header = standard_header(checked->plugin->collector);
  trace performed = {0};
  worker_start_batch(runs, &header, (batch){.quota = UINT64_MAX, .recipe = given});
  while (worker_is_busy(runs))
    workers_wait(&runs, 1);
  cr_assert_eq(worker_job(runs)->log.status, GH_HELD, "%s", worker_job(runs)->log.failure.witness);
  copy_performed(&performed, worker_job(runs));
  return performed;
}

/* Small bytes make operations that apply. */
static void draw_recipe(recipe *to) {
  static uint8_t bytes[sizeof(recipe) + 100];
  uint32_t limit = draw_below(2) ? 256 : 1 + draw_below(GH_OPCODE_COUNT);
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = draw_below(3) ? (uint8_t)draw_below(limit) : 0;
  recipe_from_bytes(to, bytes, draw_below(draw_below(4) ? 1000 : sizeof bytes));
}

Test(recipe, any_bytes_are_a_valid_trace_that_a_recipe_gives_back) {
  for (size_t i = 0; i < GH_COUNT_OF(names); i++) {
    subject checked = subject_for(names[i]);
    worker *runs = worker_create(&checked, MAX_GENERATED_OPS, false);
    size_t total = 0;
    for (int round = 0; round < 40; round++) {
      recipe given;
      draw_recipe(&given);
      trace first = follow(runs, &checked, &given);
      GH_EACH (op, first.ops)
        cr_assert(is_valid_op(first.header.collector, op, NULL));
      first.ops.count = GH_MIN(first.ops.count, MAX_RECIPE_STEPS);
      total += first.ops.count;
      write_recipe(&given, &first.header, first.ops.items, first.ops.count);
      trace second = follow(runs, &checked, &given);
      cr_assert_geq(second.ops.count, first.ops.count);
      second.ops.count = first.ops.count;
      expect_text(into_text(&second), into_text(&first));
    }
    cr_expect_gt(total, 1000);
    worker_free(runs);
  }
}

Test(recipe, stays_whole_steps_however_it_is_varied) {
  recipe one;
  recipe other;
  dice luck = {1};
  size_t longest = 0;
  draw_recipe(&one);
  draw_recipe(&other);
  for (int i = 0; i < 2000; i++) {
    vary_recipe(&one, i % 2 ? &other : NULL, &luck);
    cr_assert_leq(one.count, MAX_RECIPE_STEPS);
    longest = GH_MAX(longest, one.count);
  }
  cr_expect_eq(longest, MAX_RECIPE_STEPS);
}

static void learn(guide *self, uint32_t feature, uint64_t habits) {
  trace_header header = standard_header(subject_for(names[0]).plugin->collector);
  self->performed = 1;
  note_feature(self, feature);
  learn_from(self, &header, habits, &(gh_op){.code = GH_OP_COLLECT}, false);
}

Test(recipe, is_kept_only_for_a_feature_that_is_new_to_its_batch_and_then_to_the_search) {
  pool *known = gh_allocate(2, sizeof *known);
  guide self = {{known, 0, known + 1}};
  learn(&self, 7, 70);
  learn(&self, 7, 71);
  merge_pool(known, known + 1);
  learn(&self, 7, 72);
  learn(&self, 8, 80);
  cr_expect_eq(known[1].count, 2);
  merge_pool(known, known + 1);
  cr_assert_eq(known->count, 2);
  cr_expect(known->items[0].habits == 70 && known->items[1].habits == 80);
  self.pools.known_count = 2;
  learn(&self, 8, 81);
  cr_expect_eq(known[1].count, 0);
  guide_free(&self);
  free(known);
}

Test(recipe, is_swept_through_every_step_count) {
  const gh_collector *collector = subject_for(names[0]).plugin->collector;
  pool *known = gh_allocate(2, sizeof *known);
  guide self = {{known, 0, known + 1}};
  dice luck = {1};
  learn(&self, 7, 0);
  while (!self.swept)
    propose(&self, collector, &luck);
  for (uint64_t count = 1; count <= 12; count++) {
    cr_assert(self.swept && self.swept->code == GH_OP_STEP && self.swept->number == count);
    learn(&self, 7, 0);
    if (count < 12)
      propose(&self, collector, &luck);
  }
  cr_expect_null(self.swept);
  guide_free(&self);
  free(known);
}
