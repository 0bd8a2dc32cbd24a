/* Compiled code shares the steps of an expression and expands its calls. Random formulas, in which
 * the same steps recur, must mean what this file's own evaluation of them says. */
#include "loading.h"

#include <ghostheap/spec.h>

#include <setjmp.h>
#include <stdlib.h>

SCRATCH_SUITE(sharing);

enum { WORDS = 3, BOUND = 4, FORMULAS = 60, STATES = 200, MOST_NODES = 1 << 14 };

#define DECLARATIONS                                                                               \
  "memory m\n"                                                                                     \
  "function Word(i: int): int = m[start(m) + 8 * i]\n"                                             \
  "function Pick(a, b: int): int = if a == 0 then b else Word(b)\n"                                \
  "function Rises(a, b: int): bool = a < b && Word(a) <= Word(b)\n"

typedef enum form {
  NUMBER,
  VARIABLE,
  WORD,
  OLD,
  PICK,
  IF,
  LET,
  COUNT,
  FIRST_TRUTH,
  EQUAL = FIRST_TRUTH,
  RISES,
  NOT,
  AND,
  OR,
  IMPLIES,
  FORALL,
  FORMS,
} form;

/* $i is an integer operand, $b a truth, and # the number. x is the only variable. */
static const char *const patterns[FORMS] = {
    [NUMBER] = "#",
    [VARIABLE] = "x",
    [WORD] = "Word($i)",
    [OLD] = "old($i)",
    [PICK] = "Pick($i, $i)",
    [IF] = "(if $b then $i else $i)",
    [LET] = "(let x = $i :: $i)",
    [COUNT] = "(count x in 0 .. $i :: $b)",
    [EQUAL] = "($i == $i)",
    [RISES] = "Rises($i, $i)",
    [NOT] = "(!$b)",
    [AND] = "($b && $b)",
    [OR] = "($b || $b)",
    [IMPLIES] = "($b ==> $b)",
    [FORALL] = "(forall x in 0 .. $i :: $b)",
};

typedef struct node {
  form form;
  uint64_t number;
  const struct node *operands[3];
  const char *text;
} node;

static form draw_form(bool is_truth, int depth) {
  if (is_truth)
    return FIRST_TRUTH + draw_below(depth > 1 ? FORMS - FIRST_TRUTH : NOT - FIRST_TRUTH);
  return depth > 0 ? VARIABLE + draw_below(FIRST_TRUTH - VARIABLE) : draw_below(WORD);
}

static const node *draw_node(bool is_truth, int depth) {
  static node pool[MOST_NODES];
  static size_t used;
  cr_assert_lt(used, MOST_NODES);
  node *made = &pool[used++];
  *made = (node){draw_form(is_truth, depth), draw_below(2), .text = ""};
  const node **operand = made->operands;
  for (const char *next = patterns[made->form]; *next; next++) {
    const char *piece = *next == '#' ? text_of("%d", (int)made->number) : text_of("%c", *next);
    if (*next == '$')
      piece = (*operand++ = draw_node(*++next == 'b', depth - 1))->text;
    made->text = text_of("%s%s", made->text, piece);
  }
  return made;
}

typedef struct scene {
  const uint64_t *words;
  const uint64_t *old_words;
  uint64_t x;
} scene;

static jmp_buf abandoned;

static uint64_t word_at(scene here, uint64_t index) {
  if (index >= WORDS)
    longjmp(abandoned, 1);
  return here.words[index];
}

static uint64_t meaning(const node *self, scene here) {
  const node *const *operands = self->operands;
  if (self->form <= VARIABLE)
    return self->form == NUMBER ? self->number : here.x;
  if (self->form == OLD)
    here.words = here.old_words;
  uint64_t first = meaning(operands[0], here);
  uint64_t result = 0;
  switch (self->form) {
  case WORD:
    return word_at(here, first);
  case PICK:
    result = meaning(operands[1], here);
    return first == 0 ? result : word_at(here, result);
  case IF:
    return meaning(operands[first ? 1 : 2], here);
  case LET:
    here.x = first;
    return meaning(operands[1], here);
  case COUNT:
    for (here.x = 0; here.x < first; here.x++)
      result += meaning(operands[1], here);
    return result;
  case EQUAL:
    return first == meaning(operands[1], here);
  case RISES:
    result = meaning(operands[1], here);
    return first < result && word_at(here, first) <= word_at(here, result);
  case NOT:
    return !first;
  case AND:
    return first && meaning(operands[1], here);
  case OR:
    return first || meaning(operands[1], here);
  case IMPLIES:
    return !first || meaning(operands[1], here);
  case FORALL:
    for (here.x = 0; here.x < first && meaning(operands[1], here);)
      here.x++;
    return here.x == first;
  default:
    return first;
  }
}

enum { UNDEFINED = 2 };

static uint64_t expected(const node *formula, scene here) {
  if (setjmp(abandoned))
    return UNDEFINED;
  return meaning(formula, here);
}

static void abandon(gh_evaluation *run, uint32_t site, const char *problem, uint64_t value) {
  (void)run, (void)site, (void)problem, (void)value;
  longjmp(abandoned, 1);
}

static uint64_t found(gh_clause_function *function, scene here) {
  static gh_evaluation run = {.undefined = abandon};
  gh_state old = {
      .memories = {{0x1000, WORDS * sizeof *here.words, (const unsigned char *)here.old_words}}};
  gh_state now = {
      .memories = {{0x1000, WORDS * sizeof *here.words, (const unsigned char *)here.words}}};
  now.old = old.old = &old;
  if (setjmp(abandoned))
    return UNDEFINED;
  return function(&run, &now);
}

Test(sharing, changes_no_value_and_evaluates_nothing_more) {
  const node *formulas[FORMULAS];
  const char *text = DECLARATIONS;
  for (size_t i = 0; i < FORMULAS; i++) {
    formulas[i] = draw_node(true, 4);
    text = text_of("%sinvariant I: let x = 1 :: %s\n", text, formulas[i]->text);
  }
  const gh_spec *spec = load_spec(save("a.gcspec", text));
  size_t outcomes[UNDEFINED + 1] = {0};
  for (size_t round = 0; round < STATES; round++) {
    uint64_t words[2 * WORDS];
    for (size_t i = 0; i < GH_COUNT_OF(words); i++)
      words[i] = draw_below(BOUND);
    scene here = {words, words + WORDS, 1};
    for (size_t i = 0; i < FORMULAS; i++) {
      uint64_t wanted = expected(formulas[i], here);
      cr_assert_eq(found(spec->clauses[i].check, here), wanted, "%s", formulas[i]->text);
      cr_assert_eq(found(spec->clauses[i].explain, here), wanted, "%s", formulas[i]->text);
      outcomes[wanted]++;
    }
  }
  for (size_t i = 0; i < GH_COUNT_OF(outcomes); i++)
    cr_expect_gt(outcomes[i], FORMULAS * STATES / 20);
}

Test(sharing, keeps_the_code_of_doubling_calls_short) {
  const char *text = "memory m\nfunction F0(a: int): int = m[addr(a)]\n";
  for (int i = 1; i <= 20; i++)
    text = text_of("%sfunction F%d(a: int): int = F%d(2 * a) + F%d(2 * a + 1)\n", text, i, i - 1,
                   i - 1);
  gh_error error;
  char *code =
      gh_spec_compile(save("a.gcspec", text_of("%sinvariant I: F20(1) == 0\n", text)), ".", &error);
  cr_assert(code, "%s", error.message);
  cr_expect_lt(strlen(code), 1 << 21);
  free(code);
}
