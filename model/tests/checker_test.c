/* What the checker makes of the calls that a collector makes to its host. The collector here has no
 * mind of its own: its `collect` is the test's. */
#include "testing.h"

#include <ghostheap/checker.h>
#include <ghostheap/ghost.h>

enum { REGISTERS = 3, FIRST = 0x1008, SECOND = 0x1010, ELSEWHERE = 0x2000 };

static gh_log journal;
static gh_checker *checker;
static gh_host *host;
static uintptr_t roots[REGISTERS];
static void (*script)(void);

static void *open_heap(gh_host *given) {
  return host = given;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)heap, (void)kind, (void)length;
  roots[target] = identity == 1 ? FIRST : SECOND;
  return true;
}

static void collect(void *heap) {
  (void)heap;
  script();
}

static gh_view peek_root(void *heap, gh_slot slot) {
  (void)heap;
  return (gh_view){.address = roots[slot]};
}

static const gh_kind kinds[] = {{.name = "leaf", .head = "", .element = ""}};
static const char *const checkpoints[] = {"midway"};
static const gh_collector puppet = {
    .name = "puppet",
    .depth = GH_DEPTH_GHOST,
    .kinds = GH_LIST(kinds),
    .checkpoints = GH_LIST(checkpoints),
    .open = open_heap,
    .allocate = allocate,
    .collect = collect,
    .peek_root = peek_root,
};

/* Runs the script as a collection of a fresh heap, whose nodes 1 and 2 are at FIRST and SECOND. */
static const gh_state *run(void (*given)(void)) {
  static const gh_spec no_clauses;
  gh_checker_options options = {.depth = GH_DEPTH_GHOST, .register_count = REGISTERS};
  if (!checker)
    checker = gh_checker_create(&puppet, &no_clauses, options, &journal);
  script = given;
  gh_checker_start(checker, NULL, GH_NO_FAULT, true);
  gh_checker_perform(checker, &(gh_op){.code = GH_OP_NEW, .target = 0});
  gh_checker_perform(checker, &(gh_op){.code = GH_OP_NEW, .target = 1});
  gh_checker_perform(checker, &(gh_op){.code = GH_OP_COLLECT});
  return gh_checker_state(checker);
}

static void expect_places(void (*given)(void), uintptr_t first, uintptr_t second) {
  const gh_state *state = run(given);
  cr_expect_eq(journal.status, GH_HELD);
  cr_expect_eq(gh_region_locate(&state->to_abs, 1), first);
  cr_expect_eq(gh_region_locate(&state->to_abs, 2), second);
  cr_expect(!state->tracing && state->r2.count == 0);
}

static void expect_mishap(void (*given)(void), const char *name, const char *witness) {
  run(given);
  cr_expect_eq(journal.status, GH_VIOLATED);
  expect_text(journal.failure.invariant, name);
  expect_part(journal.failure.witness, witness);
}

static void expect_error(void (*given)(void), const char *cause) {
  run(given);
  cr_expect_eq(journal.status, GH_BROKEN);
  expect_part(journal.error.message, text_of("error: puppet: %s", cause));
}

static void begin(void) {
  GH_BEGIN_TRACING(host, FIRST, ELSEWHERE);
}

static void move_first(void) {
  GH_MOVE(host, FIRST, ELSEWHERE);
}

static void evacuate_first(void) {
  begin();
  move_first();
  GH_END_TRACING(host);
}

static void abort_moving(void) {
  begin();
  move_first();
  GH_ABORT_TRACING(host);
}

static void trace_only_first(void) {
  GH_BEGIN_TRACING(host, FIRST, SECOND);
  GH_END_TRACING(host);
}

static void release_second(void) {
  GH_RELEASE(host, SECOND);
}

Test(checker, ghost_calls_decide_where_objects_are) {
  expect_places(evacuate_first, ELSEWHERE, 0);
  expect_places(abort_moving, FIRST, SECOND);
  expect_places(trace_only_first, 0, SECOND);
  expect_places(release_second, FIRST, 0);
}

static void begin_twice(void) {
  begin();
  begin();
}

static void loop_through_checkpoint(void) {
  for (int i = 0; i < 1000000; i++)
    GH_CHECKPOINT(host, 0);
}

static void free_from_inside(void) {
  host->reallocate(host, (char *)host->reallocate(host, NULL, 32) + 16, 0);
}

Test(checker, a_call_that_makes_no_sense_is_a_finding) {
  expect_mishap(move_first, "BadGhostCall", "was called before GH_BEGIN_TRACING");
  expect_mishap(begin_twice, "BadGhostCall", "GH_BEGIN_TRACING was called while tracing");
  expect_mishap(loop_through_checkpoint, "Hang", "it is at 'midway'");
  expect_mishap(free_from_inside, "BadFree", "is not the start of a lent block");
}

static void grow_watched_block(void) {
  char *block = memcpy(host->reallocate(host, NULL, sizeof "kept"), "kept", sizeof "kept");
  host->watch(host, block, 1);
  char *grown = host->reallocate(host, block, 100);
  cr_expect_neq(grown, block);
  expect_text(grown, "kept");
  cr_expect_null(host->reallocate(host, grown, SIZE_MAX));
  cr_expect_eq(journal.tally.counts[GH_COUNT_FREED], 0);
  host->reallocate(host, grown, 0);
}

Test(checker, an_object_follows_its_block_and_ends_with_it) {
  expect_places(grow_watched_block, 0, SECOND);
}

static void pass_undeclared_checkpoint(void) {
  GH_CHECKPOINT(host, 1);
}

static void export_late(void) {
  host->export_memory(host, "roots", roots, sizeof roots);
}

static void watch_own_memory(void) {
  host->watch(host, roots, 1);
}

Test(checker, a_slip_of_the_adapter_is_an_error_and_no_finding) {
  expect_error(pass_undeclared_checkpoint, "it passed checkpoint 1, which it does not declare");
  expect_error(export_late, "export_memory can only be called from open");
  expect_error(watch_own_memory, "watch was given");
}
