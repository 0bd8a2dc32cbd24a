#include "../explore/alphabet.h"
#include "../explore/codebook.h"
#include "../explore/visited.h"
#include "../run/subject.h"
#include "../trace/syntax.h"
#include "program.h"
#include "toy.h"

#include <dlfcn.h>
#include <stdlib.h>

SCRATCH_SUITE(explore);

#define SHIPPED BUILD_DIR "/" GHOSTHEAP_LIBRARY "/collectors/"
#define BOASTER "'" PLUGIN_DIR "/boaster.so'"
#define SMALL "--cells 2 --roots 2 --jobs 1"

static const char *const miniatures[] = {"mini-marksweep", "mini-incremental", "mini-cheney"};

static bool is_complete(const json_t *report) {
  cr_assert(json_is_boolean(json_object_get(report, "complete")));
  return json_is_true(json_object_get(report, "complete"));
}

static void boast(const char *path, uint32_t traits) {
  setenv("BOASTER_PLUGIN", path, true);
  setenv("BOASTER_TRAITS", text_of("%u", traits), true);
}

/* A second search that shares no code with the first. It replays, and takes two states as one if
 * they have the same exported memory, which for a miniature determines all the rest. */
enum { ROOTS = 2, NIL = ROOTS, LONGEST_PATH = 24, MOST_WORDS = 24, NAIVE_SLOTS = 1 << 15 };

typedef struct naive_state {
  uint64_t words[MOST_WORDS];
  uint8_t path[LONGEST_PATH];
  size_t length;
} naive_state;

typedef struct naive_search {
  gh_checker *checker;
  gh_log log;
  uint64_t cells;
  bool sorts;
  GH_VECTOR(gh_op) ops;
  GH_VECTOR(naive_state) states;
  size_t slots[NAIVE_SLOTS];
} naive_search;

static void list_naive_ops(naive_search *self, bool steps) {
  GH_PUSH(self->ops, (gh_op){GH_OP_COLLECT});
  if (steps)
    GH_PUSH(self->ops, (gh_op){GH_OP_STEP, .number = 1});
  for (gh_slot a = 0; a < ROOTS; a++) {
    GH_PUSH(self->ops, (gh_op){GH_OP_NEW, .target = a, .number = 2});
    for (gh_slot b = 0; b <= NIL; b++) {
      GH_PUSH(self->ops, (gh_op){GH_OP_COPY, .target = a, .source = b});
      for (uint32_t field = 0; field < 2; field++) {
        GH_PUSH(self->ops, (gh_op){GH_OP_STORE, .source = b, .place = {a, GH_FIELD, field}});
        GH_PUSH(self->ops, (gh_op){GH_OP_LOAD, .target = b, .place = {a, GH_FIELD, field}});
      }
    }
  }
}

static void read_words(const naive_search *self, naive_state *state) {
  const gh_state *seen = gh_checker_state(self->checker);
  uint64_t *next = memset(state->words, 0, sizeof state->words);
  for (size_t i = 0; i < seen->memory_count; i++) {
    memcpy(next, seen->memories[i].bytes, seen->memories[i].size);
    if (self->sorts && strcmp(seen->memories[i].name, "registers") == 0 && next[0] > next[1])
      memcpy(next, (uint64_t[]){next[1], next[0]}, ROOTS * sizeof *next);
    next += (seen->memories[i].size + 7) / 8;
  }
}

static void reach_naively(naive_search *self, naive_state state) {
  gh_checker_start(self->checker, &self->cells, GH_NO_FAULT, false);
  for (size_t i = 0; i < state.length; i++)
    if (gh_checker_applies(self->checker, &self->ops.items[state.path[i]]))
      gh_checker_perform(self->checker, &self->ops.items[state.path[i]]);
  read_words(self, &state);
  uint64_t hash = 0;
  for (size_t i = 0; i < MOST_WORDS; i++)
    hash = gh_hash_in(hash, state.words[i]);
  for (hash >>= 32; self->slots[hash % NAIVE_SLOTS] != 0; hash++)
    if (memcmp(self->states.items[self->slots[hash % NAIVE_SLOTS] - 1].words, state.words,
               sizeof state.words) == 0)
      return;
  GH_PUSH(self->states, state);
  self->slots[hash % NAIVE_SLOTS] = self->states.count;
}

static void expect_naive_count(const char *name, uint64_t cells, const char *merge, int depth) {
  gh_error error;
  const plugin *loaded = load_plugin(text_of(SHIPPED "%s.so", name), &error);
  cr_assert(loaded, "%s", error.message);
  naive_search *self = gh_allocate(1, sizeof *self);
  self->cells = cells;
  self->sorts = strcmp(merge, "roots") == 0;
  self->checker = gh_checker_create(
      loaded->collector, &(gh_spec){0},
      (gh_checker_options){GH_DEPTH_GHOST, ROOTS + 1, .checking = GH_CHECK_OFF}, &self->log);
  list_naive_ops(self, loaded->collector->step);
  reach_naively(self, (naive_state){0});
  size_t next = 0;
  for (; next < self->states.count && (int)self->states.items[next].length < depth; next++) {
    naive_state longer = self->states.items[next];
    longer.length++;
    for (size_t op = 0; op < self->ops.count; op++) {
      longer.path[longer.length - 1] = (uint8_t)op;
      reach_naively(self, longer);
    }
  }
  const char *run = text_of("explore %s --cells %d --roots 2 --merge %s --depth %d --jobs 2", name,
                            (int)cells, merge, depth);
  const json_t *report = ghostheap_json(0, run);
  cr_expect_eq((size_t)integer_at(report, "states"), self->states.count, "%s: not %zu", run,
               self->states.count);
  cr_expect_eq(is_complete(report), next == self->states.count, "%s", run);
  cr_expect_eq((size_t)integer_at(report, "depth"),
               self->states.items[self->states.count - 1].length);
  gh_checker_free(self->checker);
  free(self->ops.items);
  free(self->states.items);
  free(self);
}

Test(explore, reaches_the_states_that_a_naive_search_does) {
  expect_naive_count("mini-marksweep", 2, "names", LONGEST_PATH);
  expect_naive_count("mini-cheney", 1, "names", LONGEST_PATH);
  expect_naive_count("mini-cheney", 2, "names", 6);
  expect_naive_count("mini-incremental", 1, "names", LONGEST_PATH);
  expect_naive_count("mini-incremental", 2, "roots", LONGEST_PATH);
  expect_naive_count("mini-incremental", 3, "roots", 5);
}

static size_t count_single_operations(const char *text) {
  size_t count = 0;
  for (const char *line = strstr(text, "\n\n") + 1; line[1]; line = strchr(line + 1, '\n'))
    count += strncmp(line, "\nstep ", strlen("\nstep ")) == 0
                 ? strtoul(line + strlen("\nstep "), NULL, 10)
                 : 1;
  return count;
}

static size_t shortest_of(const char *run) {
  return count_single_operations(string_at(only_finding(ghostheap_json(1, run)), "text"));
}

/* Replaying every sequence of five operations takes too long, and any search finds one of two. */
static void expect_found(const char *name, const json_t *fault) {
  const char *run =
      text_of("explore %s --fault %s --cells 3 --roots 2 --jobs 1", name, string_at(fault, "name"));
  const json_t *report = ghostheap_json(1, run);
  size_t length = count_single_operations(string_at(only_finding(report), "text"));
  cr_expect(declares(fault, string_at(only_finding(report), "invariant")), "%s", run);
  cr_expect_not(is_complete(report));
  if (length == 3 || length == 4)
    cr_expect_eq(shortest_of(text_of("%s --merge none --depth 4", run)), length, "%s", run);
}

Test(explore, finds_every_fault_of_the_miniatures_as_soon_merged_as_unmerged) {
  for (size_t i = 0; i < GH_COUNT_OF(miniatures); i++) {
    const json_t *listed = json_array_get(ghostheap_json(0, text_of("list %s", miniatures[i])), 0);
    const json_t *faults = json_object_get(listed, "faults");
    cr_assert_gt(json_array_size(faults), 0);
    for (size_t j = 0; j < json_array_size(faults); j += SANITIZED ? 5 : 1)
      expect_found(miniatures[i], json_array_get(faults, j));
  }
}

Test(explore, saves_states_at_every_depth_of_checking) {
  for (const char *const *depth = (const char *const[]){"graph", "memory", NULL}; *depth; depth++) {
    const char *set = text_of("--roots 2 --jobs 1 --set depth=%s", *depth);
    for (size_t i = 0; i < GH_COUNT_OF(miniatures); i++)
      cr_expect(
          is_complete(ghostheap_json(0, text_of("explore %s --cells 1 %s", miniatures[i], set))));
    const char *run =
        text_of("explore mini-incremental --fault no-write-barrier --cells 2 %s", set);
    cr_expect_eq(shortest_of(run), 5);
  }
}

/* A read fails from `r0 = new; r0.0 = r0`, before the turn of `r1 = new; r1.1 = r1` comes. */
Test(explore, a_postponed_invariant_still_gives_the_shortest) {
  save("two.gcspec",
       "ensures Longer on read(holder, f): AbsMem[holder, f] == NO_ABS\n"
       "invariant Shorter: AbsRoot[1] == NO_ABS || AbsMem[AbsRoot[1], 1] == NO_ABS\n");
  const json_t *found =
      only_finding(ghostheap_json(1, "explore mini-marksweep --spec two.gcspec " SMALL));
  expect_text(string_at(found, "invariant"), "Shorter");
  cr_expect_eq(integer_at(found, "ops"), 2);
  ghostheap(1, "explore mini-marksweep --spec two.gcspec --depth 2 " SMALL);
}

Test(explore, gives_one_ordinary_trace_for_any_number_of_jobs) {
  const char *run = "explore mini-incremental --fault no-write-barrier --cells 3 --roots 2";
  const json_t *one = ghostheap_json(1, text_of("%s --jobs 1", run));
  const json_t *three = ghostheap_json(1, text_of("%s --jobs 3", run));
  expect_text(string_at(only_finding(three), "text"), string_at(only_finding(one), "text"));
  ghostheap(1, text_of("replay %s", string_at(only_finding(one), "trace")));
  ghostheap(0, text_of("replay %s --fault none", string_at(only_finding(one), "trace")));
}

/* Some real runtimes have defects that two operations reach. */
Test(explore, works_on_every_collector) {
  const json_t *collectors = ghostheap_json(0, "list");
  for (size_t i = 0; i < json_array_size(collectors); i++) {
    const json_t *collector = json_array_get(collectors, i);
    bool is_builtin = json_is_true(json_object_get(collector, "builtin"));
    const json_t *report =
        ghostheap_json(0, text_of("explore %s --cells 1 --roots 1 --length 1 --jobs 1 --depth %d",
                                  string_at(collector, "name"), 1 + is_builtin));
    cr_expect_eq(integer_at(report, "depth"), 1 + is_builtin);
    cr_expect_not(is_complete(report));
  }
}

Test(explore, replays_what_it_cannot_save) {
  outcome run = ghostheap(0, "explore " TOY " --cells 1 --roots 1 --depth 3");
  expect_part(run.out, "each sequence is replayed, because it does not declare GH_RESTORABLE");
  expect_part(run.out, "and every sequence to depth 3.");
  expect_part(run.out, "operations that made too many objects");
  cr_expect_eq(shortest_of("explore " TOY " --fault leaks " SMALL), 3);
}

Test(explore, a_crash_or_a_hang_is_a_finding) {
  const char *const cases[][2] = {{"crashes", "Crash"},
                                  {"exits", "Crash"},
                                  {"open-crashes", "Crash"},
                                  {"hangs --set timeout=100", "Hang"}};
  for (size_t i = 0; i < GH_COUNT_OF(cases); i++) {
    const json_t *report =
        ghostheap_json(1, text_of("explore " TOY " --cells 1 --roots 1 --fault %s", cases[i][0]));
    expect_text(string_at(only_finding(report), "invariant"), cases[i][1]);
  }
}

Test(explore, a_failure_that_does_not_repeat_is_inconclusive) {
  const json_t *report = ghostheap_json(3, "explore " TOY " --fault wears-out " SMALL);
  expect_part(string_at(report, "doubt"), "not in a fresh process");
  cr_expect_not(is_complete(report));
}

static void expect_cut_short(const json_t *report, const char *why) {
  expect_text(string_at(report, "verdict"), "inconclusive");
  expect_part(string_at(report, "doubt"), why);
  cr_expect_not(is_complete(report));
}

Test(explore, running_out_is_never_complete) {
  const char *run = "explore mini-incremental --cells 5 --roots 2 --jobs 1";
  expect_cut_short(ghostheap_json(3, text_of("%s --memory 1", run)), "Memory ran out");
  expect_cut_short(ghostheap_json(3, text_of("%s --time 0.05", run)), "Time ran out");
  expect_cut_short(ghostheap_json(3, text_of("%s --depth 0", run)), "No object was allocated");
  cr_expect_eq(shell(text_of(PROGRAM " %s >out & until grep -qs merged out; do sleep 0.01; done; "
                                     "kill $!; wait $!",
                             run)),
               3);
  expect_part(contents_of("out"), "Not complete");
  expect_part(contents_of("out"), "It was interrupted.");
}

Test(explore, says_what_was_bounded) {
  const json_t *report = ghostheap_json(
      0, "explore cheney --cells 1 --roots 1 --kind pointers --length 3 --depth 2 --set words=16");
  const json_t *limits = json_object_get(report, "bounds");
  const json_t *kinds = json_object_get(limits, "kinds");
  cr_expect_eq(integer_at(limits, "cells"), 1);
  cr_expect_eq(integer_at(json_object_get(limits, "settings"), "words"), 16);
  cr_expect_eq(json_array_size(kinds), 1);
  cr_expect_eq(integer_at(json_array_get(kinds, 0), "max_length"), 3);
  expect_text(json_string_value(json_array_get(json_object_get(limits, "left_out"), 0)), "chain");
}

Test(explore, leaves_out_what_it_is_told_to) {
  const char *run = "explore mini-incremental --fault collect-only-finishes " SMALL;
  ghostheap(1, run);
  expect_part(ghostheap(0, text_of("%s --without collect", run)).out,
              "left out     collect, finish");
  expect_refusal(text_of("%s --without colect", run), "did you mean 'collect'?");
  expect_refusal(text_of("%s --without pin", run), "has no operation 'pin'");
  ghostheap(3, text_of("%s --without collect --without step --without copy --without new "
                       "--without store --without load",
                       run));
}

Test(explore, bounds_objects_in_a_heap_that_has_room_for_more) {
  const json_t *report = ghostheap_json(0, "explore mini-marksweep --set cells=3 " SMALL);
  cr_expect(is_complete(report));
  cr_expect_gt(integer_at(report, "beyond"), 0);
  cr_expect_eq(integer_at(report, "states"),
               integer_at(ghostheap_json(0, "explore mini-marksweep " SMALL), "states"));
}

Test(explore, refuses_bad_bounds) {
  expect_refusal("explore mini-cheney --cells 2", "needs its bounds");
  expect_refusal("explore mini-cheney --cells 0 --roots 1", "--cells must be");
  expect_refusal("explore mini-cheney --set roots=3 " SMALL, "disagrees with --roots");
  expect_refusal("explore mini-cheney --kind cel " SMALL, "did you mean 'cell'?");
  expect_refusal("explore mini-cheney --merge roots " SMALL, "GH_SYMMETRIC_REGISTERS");
  expect_refusal("explore " TOY " --merge names " SMALL, "GH_RESTORABLE");
  expect_refusal("explore " TOY " --length 60 --cells 1 --roots 32", "different operations");
  expect_refusal("explore " TOY " --fault gives-up " SMALL, "the moon is full");
}

Test(explore, notices_a_trait_that_is_false) {
  boast(PLUGIN_DIR "/toy.so", GH_RESTORABLE);
  expect_refusal("explore " BOASTER " " SMALL, "borrowed or gave back memory after open");
  boast(PLUGIN_DIR "/toy.so", GH_RESTORABLE | GH_SYMMETRIC_REGISTERS);
  expect_refusal("explore " BOASTER " " SMALL, "exported as 'registers'");
}

/* Two checkers take one random walk. One of them tries other operations on the way, and goes on
 * only by restoring. It must make no difference. */
enum { WALKS = 16, WALK_LENGTH = 80, WALK_CELLS = 6 };

typedef struct walk {
  alphabet spelt;
  gh_checker *plain;
  gh_checker *restored;
  gh_saver *saver;
  gh_log plain_log;
  gh_log restored_log;
  uint32_t letters[2][MOST_LETTERS];
} walk;

/* Each kind of operation is as likely as any other. */
static const gh_op *draw_op(const walk *self, size_t count) {
  for (;;) {
    gh_opcode code = draw_below(GH_OPCODE_COUNT);
    size_t first = draw_below((uint32_t)count);
    for (size_t i = 0; i < count; i++)
      if (self->spelt.letters.items[self->letters[0][(first + i) % count]].op.code == code)
        return &self->spelt.letters.items[self->letters[0][(first + i) % count]].op;
  }
}

/* False if it cannot go on, as when the collector has borrowed more memory. */
static bool take_stride(walk *self) {
  const char *name = self->spelt.header->collector->name;
  size_t count = list_letters(&self->spelt, self->plain, false, self->letters[0]);
  cr_assert_eq(list_letters(&self->spelt, self->restored, false, self->letters[1]), count);
  cr_assert_arr_eq(self->letters[0], self->letters[1], count * sizeof(uint32_t), "%s", name);
  gh_revisions revisions;
  if (gh_try(self->saver, draw_op(self, count), false, &revisions) == GH_STOPPED)
    return false;
  const gh_op *op = draw_op(self, count);
  gh_tally *tallies[] = {&self->plain_log.tally, &self->restored_log.tally};
  memcpy(tallies[1]->counts, tallies[0]->counts, sizeof tallies[0]->counts);
  gh_result result = gh_try(self->saver, op, false, &revisions);
  cr_assert_neq(result, GH_UNSAVABLE, "%s", name);
  if (result != GH_REACHED)
    return result == GH_TOO_MANY_OBJECTS;
  gh_restore(self->saver, revisions);
  gh_checker_perform(self->plain, op);
  cr_assert_arr_eq(tallies[0]->counts, tallies[1]->counts, sizeof tallies[0]->counts, "%s: %s",
                   name, op_forms[op->code].name);
  cr_assert_eq(gh_count_objects(self->plain), gh_count_objects(self->restored));
  return self->restored_log.status == GH_HELD;
}

static gh_checker *start_walker(const subject *checked, const trace_header *header, gh_log *log) {
  gh_checker *checker = gh_checker_create(
      header->collector, checked->spec,
      (gh_checker_options){checked->depth, register_count_of(header), GH_CHECK_FULL}, log);
  gh_checker_start(checker, header->settings + RUN_SETTING_COUNT, GH_NO_FAULT, true);
  return checker;
}

/* Some walks keep to the plainest operations, and so get further with a collector that borrows. */
static bounds draw_bounds(void) {
  uint64_t without = draw_below(2) ? UINT64_MAX << GH_OP_VIA : UINT64_C(1) << GH_OP_SHUTDOWN;
  return (bounds){WALK_CELLS, ROOTS, 2, 1 | draw_below(1 << 16), without};
}

static void walk_through(walk *self, const char *name) {
  gh_error error;
  const plugin *loaded = load_plugin(text_of(SHIPPED "%s.so", name), &error);
  cr_assert(loaded, "%s", error.message);
  void *compiled = dlopen(text_of(SHIPPED "../specs/%s.so", name), RTLD_NOW);
  cr_assert(compiled, "%s", dlerror());
  subject checked = {.spec = dlsym(compiled, GH_SPEC_SYMBOL), .depth = loaded->collector->depth};
  trace_header header = standard_header(loaded->collector);
  header.settings[SETTING_ROOTS] = ROOTS;
  for (int i = 0; i < WALKS; i++) {
    cr_assert(spell_alphabet(&self->spelt, &header, draw_bounds(), &error));
    self->plain = start_walker(&checked, &header, &self->plain_log);
    self->restored = start_walker(&checked, &header, &self->restored_log);
    self->saver = gh_saver_create(self->restored, WALK_CELLS, self->spelt.most_fields);
    for (int stride = 0; stride < WALK_LENGTH && take_stride(self); stride++) {
    }
    cr_assert_neq(self->restored_log.status, GH_VIOLATED, "%s: %s\n%s", name,
                  self->restored_log.failure.invariant, self->restored_log.failure.witness);
    gh_saver_free(self->saver);
    gh_checker_free(self->plain);
    gh_checker_free(self->restored);
    free(self->spelt.letters.items);
  }
}

/* The first that is still zero. No built-in is conservative, so none retains garbage. */
static gh_counter first_unseen(const gh_tally *tally) {
  gh_counter counter = 0;
  while (counter < GH_COUNT_PASSED_OVER && (counter == GH_COUNT_RETAINED || tally->counts[counter]))
    counter++;
  return counter;
}

/* It walks on until every kind of event has come up. */
Test(explore, restoring_changes_nothing_that_follows) {
  static walk self;
  const json_t *collectors = ghostheap_json(0, "list");
  for (int round = 0; first_unseen(&self.plain_log.tally) < GH_COUNT_PASSED_OVER; round++) {
    cr_assert_lt(round, 20, "counter %d", first_unseen(&self.plain_log.tally));
    for (size_t i = 0; i < json_array_size(collectors); i++)
      if (json_is_true(json_object_get(json_array_get(collectors, i), "builtin")))
        walk_through(&self, string_at(json_array_get(collectors, i), "name"));
  }
}

Test(explore, a_key_stands_for_one_state_in_every_process) {
  enum { PIECES = 60, STATES = 300 };
  static gh_piece states[STATES][PIECES];
  static uint32_t keys[STATES][WIDEST_KEY];
  gh_piece decoded[PIECES] = {0};
  glossary *shared = glossary_create();
  codebook *writers[] = {codebook_create(shared, decoded, PIECES),
                         codebook_create(shared, decoded, PIECES)};
  for (size_t i = 1; i < STATES; i++) {
    size_t parent = draw_below((uint32_t)i);
    gh_revision changes[3];
    memcpy(states[i], states[parent], sizeof states[i]);
    for (uint32_t j = 0, piece = draw_below(PIECES - 2); j < GH_COUNT_OF(changes); j++, piece++)
      changes[j] =
          (gh_revision){states[i][piece] = (gh_piece){draw_below(4), draw_below(4)}, piece};
    decode(writers[i % 2], (state_key){keys[parent], WIDEST_KEY});
    state_key made = encode(writers[i % 2], (gh_revisions){changes, GH_COUNT_OF(changes)});
    memcpy(keys[i], made.limbs, made.width * sizeof *made.limbs);
  }
  codebook *reader = codebook_create(shared, decoded, PIECES);
  for (size_t i = 0; i < STATES; i++) {
    gh_revisions changes = decode(reader, (state_key){keys[i], WIDEST_KEY});
    GH_EACH (change, changes)
      decoded[change->piece] = change->value;
    cr_assert_arr_eq(decoded, states[i], sizeof decoded);
  }
  codebook_free(reader);
  codebook_free(writers[0]);
  codebook_free(writers[1]);
  glossary_free(shared);
}

Test(explore, keeps_each_key_once_as_keys_widen) {
  enum { VALUES = 40, BATCHES = 60, BATCH = 2000 };
  static bool drawn[VALUES][VALUES][VALUES];
  static uint32_t limbs[BATCH * 4];
  visited seen = {.most_bytes = UINT64_MAX};
  size_t distinct = 0;
  for (uint32_t round = 0; round < BATCHES; round++) {
    rows found = {limbs};
    for (size_t i = 0; i < BATCH; i++) {
      uint32_t width = 1 + draw_below(1 + round % 3);
      uint32_t digits[3] = {0};
      for (size_t j = 0; j < width; j++)
        digits[j] = draw_below(VALUES);
      distinct += !drawn[digits[0]][digits[1]][digits[2]];
      drawn[digits[0]][digits[1]][digits[2]] = true;
      add_row(&found, 0, (state_key){digits, width});
    }
    cr_assert(visit_all(&seen, &found));
    cr_assert_eq(seen.states.count, distinct);
  }
  visited_free(&seen);
}

#define ONE_HEAP "explore " PLUGIN("toy-with-one-heap") " --cells 1 --roots 1 --jobs 1 "

Test(explore, gives_each_heap_a_process_if_the_collector_cannot_start_afresh) {
  const json_t *together = ghostheap_json(0, "explore " TOY " --cells 1 --roots 1 --depth 2");
  const json_t *apart = ghostheap_json(0, ONE_HEAP "--depth 2 --fault wears-out");
  cr_expect_gt(integer_at(apart, "states"), 10);
  cr_expect_eq(integer_at(apart, "states"), integer_at(together, "states"));
  const json_t *found = only_finding(ghostheap_json(1, ONE_HEAP "--fault crashes"));
  expect_text(string_at(found, "invariant"), "Crash");
}
