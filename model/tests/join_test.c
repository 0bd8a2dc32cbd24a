/* A join has the value and the witness of its plain loop, for much less work. */
#include "../ghost/region.h"
#include "../index/store.h"
#include "loading.h"

#include <ghostheap/spec.h>

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>

SCRATCH_SUITE(join);

#define DECLARATIONS                                                                               \
  "memory m\n"                                                                                     \
  "const N = (end(m) - start(m)) / 8\n"                                                            \
  "function At(i: int): int = m[start(m) + 8 * i]\n"                                               \
  "function Same(a, b: int): bool = a == b\n"                                                      \
  "function Less(a, b: int): int = a - b\n"                                                        \
  "function Holds(r: region, i, v: int): bool = int(r[start(m) + 8 * i]) == v\n"                   \
  "function Has(r: region, n: node): bool = exists a in r :: r[a] == n\n"                          \
  "function IsOnStack(v: int): bool = exists a in start(m) .. end(m) :: m[a] == v\n"

enum { BASE = 0x1000 };

/* Word i of the memory is below `bound`, or else it is i + 1. toAbs maps its address to that. */
static gh_state make_state(size_t length, uint32_t bound) {
  uint64_t *words = gh_allocate(length, sizeof *words);
  gh_state state = {.memory_count = 1};
  state.memories[0] = (gh_memory){BASE, length * sizeof *words, (const unsigned char *)words};
  for (size_t i = 0; i < length; i++) {
    words[i] = bound ? draw_below(bound) : i + 1;
    gh_region_set(&state.to_abs, BASE + 8 * i, (gh_node)words[i]);
  }
  return state;
}

static void free_state(gh_state *state) {
  free((void *)state->memories[0].bytes);
  gh_region_free(&state->to_abs);
}

static const gh_spec *spec;
static gh_evaluation run;
static gh_indexing unmetered;
static uint64_t work; /* turns of long loops, entries of indexes, and searches of them */
static uint64_t searches;
static jmp_buf abandoned;
static const char *problem;

static void abandon(gh_evaluation *evaluation, uint32_t site, const char *format, uint64_t value) {
  (void)evaluation;
  problem = text_of("%s %s %" PRIu64, spec->sites[site].text, format, value);
  longjmp(abandoned, 1);
}

static void meter_charge(gh_evaluation *evaluation, gh_search search, uint64_t turns) {
  work += turns;
  unmetered.charge(evaluation, search, turns);
}

static void meter_add(gh_index *index, uint64_t hash, uint64_t value) {
  work++;
  unmetered.add(index, hash, value);
}

static gh_candidates meter_find(gh_evaluation *evaluation, gh_search search) {
  gh_candidates found = unmetered.find(evaluation, search);
  searches++;
  work++;
  for (gh_candidates rest = found; gh_next_candidate(&rest);)
    work++;
  return found;
}

static void begin(const char *clauses) {
  spec = load_spec(save("a.gcspec", text_of("%s%s", DECLARATIONS, clauses)));
  gh_indexing_init(&unmetered);
  run = (gh_evaluation){.undefined = abandon, .indexing = unmetered};
  run.indexing.charge = meter_charge;
  run.indexing.add = meter_add;
  run.indexing.find = meter_find;
}

static const char *evaluate(gh_clause_function *function, gh_state *state) {
  run.note_count = work = searches = 0;
  if (setjmp(abandoned))
    return problem;
  return function(&run, state) == GH_CLAUSE_TRUE ? "true" : "false";
}

/* The outcome, and the values of the variables in its witness. */
static const char *explain(const gh_clause *clause, gh_state *state) {
  const char *text = evaluate(clause->explain, state);
  for (const gh_note *note = run.notes; note < run.notes + run.note_count; note++)
    if (note->kind == GH_NOTE_VARIABLE)
      text = text_of("%s, %s = %" PRIu64, text, spec->sites[note->site].text, note->value);
  return text;
}

static const char *any_of(const char *const *choices, size_t count) {
  return choices[draw_below((uint32_t)count)];
}

#define ANY_OF(...)                                                                                \
  any_of((const char *const[]){__VA_ARGS__}, GH_COUNT_OF(((const char *const[]){__VA_ARGS__})))

/* Here `i` is the variable and `o` and `k` are from outside. Many are undefined somewhere. */
static const char *draw_equation(void) {
  const char *inner = ANY_OF("At(i)", "At(i)", "old(At(i))", "At(i + k)", "At(At(i))", "i / 2");
  const char *outer = ANY_OF("o", "At(o)", "old(At(o))", "At(o + 9)", "At(o / 2) + k");
  switch (draw_below(8)) {
  case 0:
    return text_of("Same(%s, %s)", outer, inner);
  case 1:
    return text_of("old(%s == %s)", inner, outer);
  case 2:
    return text_of("(let v = %s :: !(v != %s))", inner, outer);
  case 3:
    return text_of("Holds(%s, i, %s)", ANY_OF("toAbs", "old(toAbs)"), outer);
  case 4:
    return text_of("0 <= %s == %s", inner, outer);
  default:
    return text_of("%s == %s", inner, outer);
  }
}

static const char *draw_condition(void) {
  return ANY_OF("true", "i != o", "i < N", "At(i) < N", "o + 9 < N", "o % 3 != 0", "i % 2 == o % 2",
                "At(i) >= At(o)", "Less(o, Less(i, At(o))) != 3", "99 / (o - 57) != 1",
                "(i < o || 99 / (At(i) - 7) != 1)", "At(i + k) != 2", "IsOnStack(i)",
                "99 / (i + o - 140) != 1", "(if i < N then At(i) != o + 1 else false)");
}

/* The body of a `forall` is the negation of the others'. */
static const char *draw_body(bool negated) {
  const char *before = draw_condition();
  const char *equation = draw_equation();
  const char *after = draw_below(4) ? draw_condition() : draw_equation();
  switch (draw_below(3) + 3 * negated) {
  case 0:
    return text_of("if %s then %s && %s else false", before, equation, after);
  case 3:
    return text_of("%s ==> %s ==> !(%s)", before, equation, after);
  case 4:
    return text_of("!(%s) || !(%s) || !(%s)", before, equation, after);
  case 5:
    return text_of("if !(%s) then true else !(%s && %s)", before, equation, after);
  default:
    return text_of("%s && %s && %s", before, equation, after);
  }
}

/* A clause and its twin, in which `<==>` hides the equation. The witness has the value of `total`,
 * which takes in every answer. */
static const char *draw_twins(void) {
  const char *form = ANY_OF("forall", "exists", "count", "first", "sum");
  const char *domain = ANY_OF("0 .. N", "0 .. N", "0 .. N + 3", "k .. N", "0 .. N - k by 2");
  const char *k = ANY_OF("0", "o % 2", "o / 30", "o % 7");
  const char *body = draw_body(strcmp(form, "forall") == 0);
  const char *text = "";
  for (int hidden = 0; hidden < 2; hidden++) {
    const char *truth = text_of("(%s) %s", body, hidden ? "<==> true" : "");
    const char *term = *form == 's' ? text_of("if %s then i + 1 else 0", truth) : truth;
    const char *whole = text_of("(%s i in %s :: %s)", form, domain, term);
    bool is_truth = strcmp(form, "forall") == 0 || strcmp(form, "exists") == 0;
    const char *value = is_truth ? text_of("(if %s then 1 else 2)", whole) : whole;
    text = text_of("%sinvariant I: let total = (sum o in 0 .. N :: let k = %s :: "
                   "(o * o + 1) * %s) :: total %% 2 == 0\n",
                   text, k, value);
  }
  return text;
}

/* Returns whether an index was searched. */
static bool compare_twins(const gh_clause *twins, gh_state *state, const char *text) {
  const char *wanted = evaluate(twins[1].check, state);
  const char *found = evaluate(twins[0].check, state);
  bool searched = searches > 0;
  cr_assert_str_eq(found, wanted, "%s, not %s:\n%s", found, wanted, text);
  wanted = explain(&twins[1], state);
  found = explain(&twins[0], state);
  cr_assert_str_eq(found, wanted, "%s, not %s:\n%s", found, wanted, text);
  return searched;
}

Test(join, agrees_with_the_plain_loop) {
  enum { PAIRS = 60, STATES = 30 };
  const char *pairs[PAIRS];
  const char *text = "";
  size_t indexed = 0;
  for (size_t i = 0; i < PAIRS; i++)
    text = text_of("%s%s", text, pairs[i] = draw_twins());
  begin(text);
  for (size_t round = 0; round < STATES; round++) {
    uint32_t length = 40 + draw_below(120);
    gh_state old = make_state(length, length);
    gh_state now = make_state(length, draw_below(3) * length / 2 + draw_below(3));
    now.old = old.old = &old;
    for (size_t i = 0; i < PAIRS; i++)
      indexed += compare_twins(&spec->clauses[2 * i], &now, pairs[i]);
    free_state(&old);
    free_state(&now);
  }
  cr_expect_gt(indexed, PAIRS * STATES / 4, "only %zu used an index", indexed);
  gh_indexing_free(&unmetered);
}

static void expect_linear(gh_clause_function *function, const char *formula, const char *outcome) {
  for (size_t length = 200; length <= 20000; length *= 10) {
    gh_state old = make_state(length, 0);
    gh_state now = make_state(length, 0);
    now.old = old.old = &old;
    const char *found = evaluate(function, &now);
    cr_expect(strstr(found, outcome) == found, "%s: %s", formula, found);
    cr_expect(searches > 0 && work < 60 * length, "%s: %" PRIu64 " for %zu", formula, work, length);
    free_state(&old);
    free_state(&now);
  }
}

Test(join, takes_linear_work) {
  static const char *const claims[][2] = {
      {"forall a in toAbs, b in toAbs :: toAbs[a] == toAbs[b] ==> a == b", "true"},
      {"forall a in toAbs, b in toAbs :: a != b ==> toAbs[a] != toAbs[b]", "true"},
      {"forall a in toAbs, b in toAbs :: a == b || toAbs[a] != toAbs[b]", "true"},
      {"forall a in m, b in m :: m[a] < m[b] ==> !Same(m[a], m[b])", "true"},
      {"forall a in m, b in m :: m[a] % 2 == m[b] % 2 && m[a] / 2 == m[b] / 2 ==> a == b", "true"},
      {"forall a in m, b in m :: r2[a] != NO_ABS && r2[a] == r2[b] ==> a == b", "true"},
      {"forall o in toAbs :: IsOnStack(int(toAbs[o])) && old(IsOnStack(m[o]))", "true"},
      {"forall o in toAbs :: Has(toAbs, toAbs[o]) && Has(old(toAbs), toAbs[o])", "true"},
      {"forall o in toAbs :: (count i in 0 .. N + 9 :: i < N && At(i) == m[o]) == 1", "true"},
      {"forall o in toAbs :: (first a from start(m) by a + 8 :: m[a] == m[o]) == o", "true"},
      {"forall o in toAbs :: exists i in 0 .. 1 << 32 :: At(i) == m[o]", "true"},
      {"forall o in toAbs :: exists i in 0 .. 1 << 32 :: i == m[o]", "true"},
      {"forall o in toAbs :: exists i in 0 .. N :: At(i) == m[o] + 1", "false"},
      {"forall o in toAbs :: exists i in 0 .. N + 1 :: At(i) == m[o] + 1", "m[start(m) + 8 * i]"},
  };
  const char *text = "";
  for (size_t i = 0; i < GH_COUNT_OF(claims); i++)
    text = text_of("%sinvariant I: %s\n", text, claims[i][0]);
  begin(text);
  for (size_t i = 0; i < GH_COUNT_OF(claims); i++) {
    expect_linear(spec->clauses[i].check, claims[i][0], claims[i][1]);
    expect_linear(spec->clauses[i].explain, claims[i][0], claims[i][1]);
  }
  gh_indexing_free(&unmetered);
}

Test(join, explains_a_failure_as_the_plain_loop_does) {
  begin("invariant I: forall a in m, b in m :: m[a] % 90 == m[b] % 90 && m[a] > 50 ==> a >= b\n");
  gh_state state = make_state(400, 0);
  expect_text(explain(spec->clauses, &state), "false, a = 4496, b = 5216");
  cr_expect_gt(searches, 0);
  free_state(&state);
  gh_indexing_free(&unmetered);
}

Test(join, leaves_short_and_single_searches_alone) {
  begin("invariant Short: forall o in toAbs :: (count i in 0 .. 32 :: At(i) == m[o]) < 2\n"
        "invariant Single: IsOnStack(N)\n");
  gh_state state = make_state(1000, 0);
  expect_text(evaluate(spec->clauses[0].check, &state), "true");
  cr_expect_eq(work, 0);
  expect_text(evaluate(spec->clauses[1].check, &state), "true");
  cr_expect_eq(work, 1000);
  free_state(&state);
  gh_indexing_free(&unmetered);
}

Test(join, is_named_by_lint) {
  gh_error error;
  save("a.gcspec", DECLARATIONS "invariant I: forall o in toAbs :: Has(r2, toAbs[o])\n"
                                "invariant J: forall o in toAbs :: exists i in 0 .. 2 :: "
                                "At(i) == m[o]\n");
  char *text = gh_spec_lint("a.gcspec", SOURCE_DIR "/specs", &error);
  expect_part(text, "it is indexed in one pass for each value of r; then every key");
  expect_part(text, "1 of the 2 clauses");
  free(text);
}
