/* The doctor blames an adapter for its own slips, and for nothing else. */
#include "program.h"
#include "toy.h"

#include <ghostheap/plugin.h>

#include <stdlib.h>
#include <unistd.h>

SCRATCH_SUITE(doctor);

#define SHIPPED(name) BUILD_DIR "/lib/ghostheap/collectors/" name ".so"
#define OWN(name) PLUGIN_DIR "/" name ".so"

/* The first answer to a question that has this result, or NULL. */
static const json_t *answer_in(const json_t *report, const char *question, const char *result) {
  size_t index;
  const json_t *answer;
  json_array_foreach(json_object_get(report, "answers"), index, answer) {
    if (strcmp(string_at(answer, "question"), question) == 0 &&
        strcmp(string_at(answer, "result"), result) == 0)
      return answer;
  }
  return NULL;
}

static const json_t *expect_answer(const json_t *report, const char *question, const char *result,
                                   const char *remedy) {
  const json_t *answer = answer_in(report, question, result);
  cr_assert(answer, "no '%s' for '%s' in %s", result, question, json_dumps(report, JSON_INDENT(1)));
  expect_part(string_at(answer, "remedy"), remedy);
  return answer;
}

static const json_t *examine(int status, const char *victim, const char *slip, uint32_t traits,
                             const char *options) {
  setenv("VICTIM", victim, true);
  setenv("SLIP", slip, true);
  setenv("TRAITS", text_of("%u", traits), true);
  return ghostheap_json(status, text_of("doctor " PLUGIN("bungler") " %s", options));
}

static void expect_slip(const char *victim, const char *slip, const char *question,
                        const char *remedy) {
  const json_t *report = examine(1, victim, slip, 0, "--ops 500");
  expect_text(string_at(report, "blame"), "adapter");
  cr_expect_eq(count_findings(report), 0);
  expect_answer(report, question, "faulty", remedy);
}

/* The runtime if it is installed, or else the toy. */
static const char *runtime(const char *path) {
  return access(path, F_OK) == 0 ? path : OWN("toy");
}

Test(doctor, every_shipped_adapter_passes) {
  size_t index;
  const json_t *collector;
  const json_t *list = ghostheap_json(0, "list");
  json_array_foreach(list, index, collector) {
    const char *name = string_at(collector, "name");
    const json_t *report = ghostheap_json(0, text_of("doctor %s --ops 300", name));
    cr_expect(answer_in(report, "hold", "ok") && answer_in(report, "let-go", "ok"), "%s", name);
  }
}

Test(doctor, an_unrestored_arena_is_the_adapters) {
  expect_slip(runtime(SHIPPED("mruby")), "unrestored-arena", "let-go", "`allocate` give up");
}

Test(doctor, a_missed_decref_is_the_adapters) {
  expect_slip(runtime(SHIPPED("cpython")), "missed-decref", "let-go", "`load` give up");
}

Test(doctor, an_uncleared_scratch_slot_is_the_adapters) {
  expect_slip(runtime(SHIPPED("mujs")), "uncleared-scratch", "let-go", "`store` give up");
}

Test(doctor, an_iterator_that_collects_is_the_adapters) {
  expect_slip(runtime(SHIPPED("mruby")), "collecting-iterator", "peeks", "`peek_root` read");
}

Test(doctor, a_walk_that_changes_when_objects_are_freed_is_the_adapters) {
  expect_slip(runtime(SHIPPED("lua5.4")), "growing-walk", "peeks", "reserve it in `open`");
}

Test(doctor, behaviour_that_does_not_repeat_is_the_adapters) {
  expect_slip(runtime(SHIPPED("lua5.4")), "clock", "repeats", "from a clock");
  expect_slip(runtime(SHIPPED("lua5.4")), "address", "repeats", "addresses");
  expect_slip(runtime(SHIPPED("lua5.4")), "global", "repeats", "reset every global");
}

Test(doctor, a_callback_that_does_something_else_is_named_and_the_rest_is_not_passed) {
  expect_slip(OWN("toy"), "no-heap", "callbacks", "`open`");
  expect_slip(OWN("toy"), "crashing-store", "callbacks", "`store`");
  expect_slip(OWN("toy"), "unrooted-register", "hold", "every register");
  const json_t *report = examine(1, OWN("toy"), "wrong-field", 0, "");
  const json_t *answer = expect_answer(report, "callbacks", "faulty", "`store`");
  ghostheap(1, text_of("replay %s --collector " PLUGIN("bungler"), string_at(answer, "trace")));
  cr_expect(answer_in(report, "planted", "untested") && !answer_in(report, "planted", "ok"));
}

Test(doctor, a_hang_in_the_simplest_collection_is_blamed_on_neither) {
  const json_t *report = examine(3, OWN("toy"), "hanging-collect", 0, "--set timeout=200");
  expect_part(string_at(expect_answer(report, "hold", "unclear", "debugger"), "evidence"), "Hang");
  cr_expect(json_is_null(json_object_get(report, "blame")));
}

static const json_t *examine_traits(int status, const char *victim, uint32_t traits) {
  return examine(status, victim, "", traits, "--ops 500");
}

Test(doctor, a_false_trait_is_the_adapters) {
  expect_answer(examine_traits(1, SHIPPED("mini-cheney"), GH_NON_MOVING), "traits", "faulty",
                "Remove GH_NON_MOVING");
  expect_answer(examine_traits(1, OWN("toy"), GH_HEEDS_URGING), "traits", "faulty",
                "remove GH_HEEDS_URGING");
  expect_answer(examine_traits(1, OWN("toy-on-malloc"), GH_FALLIBLE), "traits", "faulty",
                "remove GH_FALLIBLE");
}

Test(doctor, a_trait_that_could_be_declared_or_dropped_is_advice) {
  static const struct {
    uint32_t trait;
    const char *advice;
  } cases[] = {{GH_NON_MOVING, "declare GH_NON_MOVING"},
               {GH_GRADUAL, "calls for GH_GRADUAL, remove it"},
               {GH_CONSERVATIVE, "calls for GH_CONSERVATIVE, remove it"}};
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++)
    expect_answer(examine(0, OWN("toy"), "", cases[i].trait, "--ops 500"),
                  "traits", "advice", cases[i].advice);
}

Test(doctor, too_few_roots_are_refused) {
  expect_refusal("doctor mini-cheney --set roots=2", "needs at least 4 roots");
}
