/* Builds a chain or a complete binary tree out of plain operations, in two registers that it
 * borrows while they are nil. The first objects are checked part by part, and the rest together.
 * When an allocation fails, the structure stays as far as it got. */
#include "internal.h"

enum { CHECKED_SINGLY = 64 };

typedef struct mason {
  gh_checker *checker;
  const gh_op *op;
  gh_links links;
  gh_slot fresh;
  gh_slot cursor;
} mason;

static gh_slot nil_slot(const gh_checker *checker) {
  return checker->options.register_count - 1;
}

/* The first register from `slot` on that can be borrowed, or else nil. */
static gh_slot find_spare(const gh_checker *checker, const gh_op *op, gh_slot slot) {
  const gh_value *roots = checker->state.graph.roots.items;
  while (slot < nil_slot(checker) && (slot == op->target || roots[slot].node || roots[slot].data))
    slot++;
  return slot;
}

bool gh_can_build(const gh_checker *checker, const gh_op *op) {
  return gh_checker_applies(checker, &(gh_op){GH_OP_NEW, .target = op->target}) &&
         find_spare(checker, op, find_spare(checker, op, 0) + 1) < nil_slot(checker);
}

static void copy(const mason *self, gh_slot target, gh_slot source) {
  gh_perform_part(self->checker, (gh_op){GH_OP_COPY, .target = target, .source = source});
}

static gh_place link_of(const mason *self, gh_slot holder, uint64_t side) {
  return (gh_place){holder, GH_FIELD, self->links.fields[side]};
}

static void prepend(const mason *self) {
  gh_perform_part(self->checker, (gh_op){GH_OP_STORE, .source = self->op->target,
                                         .place = link_of(self, self->fresh, 0)});
  copy(self, self->op->target, self->fresh);
}

/* Objects are numbered from 1 as in a binary heap, so a number's bits spell its path. */
static void add_leaf(const mason *self, uint64_t number) {
  if (number % 2 == 0) {
    copy(self, self->cursor, self->op->target);
    for (int bit = 62 - __builtin_clzll(number); bit > 0; bit--)
      gh_perform_part(self->checker,
                      (gh_op){GH_OP_LOAD, .target = self->cursor,
                              .place = link_of(self, self->cursor, number >> bit & 1)});
  }
  gh_perform_part(self->checker, (gh_op){GH_OP_STORE, .source = self->fresh,
                                         .place = link_of(self, self->cursor, number % 2)});
}

static bool add_object(const mason *self, uint64_t number) {
  gh_checker *checker = self->checker;
  gh_perform_part(checker, (gh_op){GH_OP_NEW, self->fresh, .choice = self->op->choice,
                                   .number = self->links.length});
  if (checker->log->status != GH_HELD || !checker->state.graph.roots.items[self->fresh].node)
    return false;
  if (self->op->code == GH_OP_CHAIN || number == 1)
    prepend(self);
  else
    add_leaf(self, number);
  return true;
}

static void add_the_rest(const mason *self, uint64_t number) {
  gh_checker *checker = self->checker;
  gh_begin(checker, GH_ON_OTHER);
  checker->pace.deferring = true;
  for (; number <= self->op->number && add_object(self, number); number++)
    gh_count(checker, GH_COUNT_PASSED_OVER);
  checker->pace.deferring = false;
  gh_end(checker, GH_ON_OTHER, false);
}

void gh_build(gh_checker *checker, const gh_op *op) {
  mason self = {checker, op, .fresh = find_spare(checker, op, 0)};
  self.cursor = find_spare(checker, op, self.fresh + 1);
  gh_find_links(&checker->collector->kinds.items[op->choice], &self.links);
  copy(&self, op->target, nil_slot(checker));
  uint64_t number = 1;
  while (number <= GH_MIN(op->number, CHECKED_SINGLY) && add_object(&self, number))
    number++;
  if (number > CHECKED_SINGLY && number <= op->number)
    add_the_rest(&self, number);
  copy(&self, self.fresh, nil_slot(checker));
  copy(&self, self.cursor, nil_slot(checker));
}
