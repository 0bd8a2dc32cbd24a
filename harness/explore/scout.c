/* There are two ways to get to a state. If the collector's state can be saved, a key is its code.
 * Otherwise a key is the letters that lead there, each plus one, and they are replayed. */
#include "scout.h"

#include "../system/linux.h"
#include "../system/process.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *const merging_names[] = {
    [MERGE_NONE] = "none", [MERGE_NAMES] = "names", [MERGE_ROOTS] = "roots", NULL};

/* What is seen of a heap. It is shared, since the heap may be in a process of its own. */
typedef struct sighting {
  bool is_whole;
  bool is_beyond; /* the bound on objects */
  size_t letter_count;
  uint32_t letters[MOST_LETTERS]; /* those to try from the present state */
} sighting;

struct scout {
  terrain ground;
  orders *desk;
  gh_checker *checker;
  sighting *seen;

  gh_saver *saver; /* NULL if it replays */
  codebook *codes;

  uint32_t path[WIDEST_KEY];
  uint32_t path_length;
  const gh_op *op; /* the one being performed */
  bool is_open;
};

static _Noreturn void leave(void *context) {
  (void)context;
  _exit(EXIT_SUCCESS);
}

static _Noreturn void give_up(orders *desk, const char *obstacle) {
  desk->obstacle = obstacle;
  leave(desk);
}

static void note_exhaustion(void *context) {
  give_up(context, "Memory ran out");
}

static const gh_op *op_of(const scout *self, uint32_t number) {
  return &self->ground.alphabet->letters.items[number].op;
}

static void open_heap(void *context) {
  scout *self = context;
  const trace_header *header = self->ground.alphabet->header;
  gh_checker_start(self->checker, header->settings + RUN_SETTING_COUNT, header->fault, false);
}

static void perform_op(void *context) {
  scout *self = context;
  gh_checker_perform(self->checker, self->op);
}

static void close_heap(void *context) {
  gh_checker_finish(((scout *)context)->checker);
}

scout *scout_create(const terrain *ground, glossary *shared, orders *desk) {
  const alphabet *spelt = ground->alphabet;
  report_exhaustion_to(note_exhaustion, desk);
  scout *self = gh_allocate(1, sizeof *self);
  *self = (scout){*ground, desk, .seen = share_memory(sizeof(sighting))};
  gh_checker_options options = {.depth = ground->subject->depth,
                                .register_count = register_count_of(spelt->header),
                                .checking = GH_CHECK_FULL,
                                .stress = spelt->header->settings[SETTING_STRESS],
                                .stop = leave};
  self->checker = gh_checker_create(ground->subject->plugin->collector, ground->subject->spec,
                                    options, &desk->job->log);
  if (ground->merging == MERGE_NONE)
    return self;
  open_heap(self);
  self->saver = gh_saver_create(self->checker, spelt->bounds.cells, spelt->most_fields);
  size_t count;
  const gh_piece *pieces = gh_saver_pieces(self->saver, &count);
  self->codes = codebook_create(shared, pieces, count);
  return self;
}

static void close_if_open(scout *self) {
  if (self->is_open)
    call_on_fixed_stack(close_heap, self);
  self->is_open = false;
}

static void perform(scout *self, uint32_t number) {
  self->op = op_of(self, number);
  if (!gh_checker_applies(self->checker, self->op))
    give_up(self->desk, "The collector did not repeat what it had done before");
  call_on_fixed_stack(perform_op, self);
}

static void replay_path(scout *self) {
  call_on_fixed_stack(open_heap, self);
  self->is_open = true;
  for (uint32_t i = 0; i < self->path_length; i++)
    perform(self, self->path[i] - 1);
}

typedef void deed(scout *self);

static void do_after_path(scout *self, deed *what) {
  if (!self->is_open)
    replay_path(self);
  what(self);
}

/* If that process ends early, so does this one. */
static void do_in_own_process(scout *self, deed *what) {
  self->seen->is_whole = false;
  pid_t own = fork_child(-1);
  if (own == 0) {
    do_after_path(self, what);
    self->seen->is_whole = true;
    leave(self);
  }
  waitpid(own, NULL, 0);
  if (!self->seen->is_whole)
    leave(self);
}

static void do_on_replayed_heap(scout *self, deed *what) {
  bool has_one_heap = self->ground.alphabet->header->collector->traits & GH_ONE_HEAP;
  (has_one_heap ? do_in_own_process : do_after_path)(self, what);
}

static void note_letters(scout *self) {
  self->seen->letter_count = list_letters(self->ground.alphabet, self->checker,
                                          self->ground.merging == MERGE_ROOTS, self->seen->letters);
}

static void go_to(scout *self, state_key state) {
  self->desk->is_trying = false;
  if (self->saver) {
    gh_restore(self->saver, decode(self->codes, state));
    return;
  }
  close_if_open(self);
  for (self->path_length = 0; limb_of(state, self->path_length) != 0; self->path_length++)
    self->path[self->path_length] = state.limbs[self->path_length];
  do_on_replayed_heap(self, note_letters);
}

static void look_around(scout *self) {
  if (self->saver)
    note_letters(self);
  self->desk->is_trying = true;
}

/* The letter is the one just after the path. */
static void end_with_letter(scout *self) {
  perform(self, self->path[self->path_length] - 1);
  self->seen->is_beyond = gh_count_objects(self->checker) > self->ground.alphabet->bounds.cells;
  close_if_open(self);
}

static state_key try_by_replaying(scout *self, uint32_t number) {
  self->path[self->path_length] = number + 1;
  do_on_replayed_heap(self, end_with_letter);
  self->desk->beyond += self->seen->is_beyond;
  return self->seen->is_beyond ? (state_key){0} : (state_key){self->path, self->path_length + 1};
}

static state_key try_by_saving(scout *self, uint32_t number, bool sorts) {
  gh_revisions revisions;
  gh_result result = gh_try(self->saver, op_of(self, number), sorts, &revisions);
  if (result == GH_UNSAVABLE)
    give_up(self->desk, "A state could not be saved, because an object had two addresses or too "
                        "many freed ones were referred to. With --merge none, none need be");
  self->desk->beyond += result == GH_TOO_MANY_OBJECTS;
  if (result != GH_REACHED || revisions.count == 0)
    return (state_key){0};
  state_key state = encode(self->codes, revisions);
  if (!state.limbs)
    give_up(self->desk, "The states were too varied to be stored");
  return state;
}

/* The key has no limbs if the operation changes nothing, or goes beyond the bounds. */
static state_key try_letter(scout *self, uint32_t number, bool merges) {
  self->desk->job->traces++;
  return self->saver ? try_by_saving(self, number, merges && self->ground.merging == MERGE_ROOTS)
                     : try_by_replaying(self, number);
}

static void expand(scout *self, uint32_t parent) {
  look_around(self);
  for (size_t i = 0; i < self->seen->letter_count; i++) {
    state_key state = try_letter(self, self->seen->letters[i], true);
    if (state.limbs)
      add_row(&self->desk->found, parent, state);
  }
}

static bool is_same(state_key a, state_key b) {
  for (uint32_t i = 0; i < GH_MAX(a.width, b.width); i++)
    if (limb_of(a, i) != limb_of(b, i))
      return false;
  return true;
}

/* Stays on the registers as the operations left them. With no goal, it tries every letter. */
static bool advance(scout *self, const state_key *goal) {
  job *log = self->desk->job;
  gh_op *written = &log->ops[log->performed++];
  look_around(self);
  for (size_t i = 0; i < self->seen->letter_count; i++) {
    *written = *op_of(self, self->seen->letters[i]);
    state_key state = try_letter(self, self->seen->letters[i], true);
    if (goal && state.limbs && is_same(state, *goal)) {
      go_to(self, try_letter(self, self->seen->letters[i], false));
      return true;
    }
  }
  return false;
}

static void retrace(scout *self) {
  const rows *chain = &self->desk->given;
  go_to(self, key_at(chain, 0));
  for (size_t i = 1; i < chain->count; i++) {
    state_key goal = key_at(chain, i);
    if (!advance(self, &goal))
      return;
  }
  advance(self, NULL);
}

void run_errand(scout *self) {
  orders *desk = self->desk;
  if (desk->errand == RETRACE) {
    retrace(self);
    return;
  }
  for (; desk->at < desk->given.count; desk->at++) {
    desk->job->log.progress++;
    go_to(self, key_at(&desk->given, desk->at));
    if (desk->errand == EXPAND)
      expand(self, desk->first + (uint32_t)desk->at);
  }
}
