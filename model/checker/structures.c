/* Builds structures of many objects out of plain operations. A chain or a tree takes two registers
 * that it borrows while they are nil; a filling gives each object a register of its own. The first
 * objects are checked part by part, and the rest together. When an allocation fails, the structure
 * stays as far as it got. */
#include "operands.h"

enum { CHECKED_SINGLY = 64 };

typedef struct mason {
  gh_checker *checker;
  const gh_op *op;
  gh_links links;
  gh_slot fresh;
  gh_slot cursor;
  uint64_t filled;
} mason;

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

static bool allocate(const mason *self, gh_slot slot) {
  gh_checker *checker = self->checker;
  gh_perform_part(
      checker, (gh_op){GH_OP_NEW, slot, .choice = self->op->choice, .number = self->links.length});
  return checker->log->status == GH_HELD && checker->state.graph.roots.items[slot].node;
}

static bool add_object(const mason *self, uint64_t number) {
  if (!allocate(self, self->fresh))
    return false;
  if (self->op->code == GH_OP_CHAIN || number == 1)
    prepend(self);
  else
    add_leaf(self, number);
  return true;
}

/* Calls `add` for each number from 1 on, until it fails. Returns how many did not. */
static uint64_t repeat(const mason *self, uint64_t count, bool (*add)(const mason *, uint64_t)) {
  gh_checker *checker = self->checker;
  uint64_t done = 0;
  while (done < GH_MIN(count, CHECKED_SINGLY) && add(self, done + 1))
    done++;
  if (done < CHECKED_SINGLY || done == count)
    return done;
  gh_begin(checker, GH_ON_OTHER);
  checker->pace.deferring = true;
  for (; done < count && add(self, done + 1); done++)
    gh_count(checker, GH_COUNT_PASSED_OVER);
  checker->pace.deferring = false;
  gh_end(checker, GH_ON_OTHER, false);
  return done;
}

void gh_build(gh_checker *checker, const gh_op *op) {
  mason self = {checker, op, .fresh = find_spare(checker, op, 0)};
  self.cursor = find_spare(checker, op, self.fresh + 1);
  gh_find_links(&checker->collector->kinds.items[op->choice], &self.links);
  copy(&self, op->target, nil_slot(checker));
  repeat(&self, op->number, add_object);
  copy(&self, self.fresh, nil_slot(checker));
  copy(&self, self.cursor, nil_slot(checker));
}

bool gh_can_fill(const gh_checker *checker, const gh_op *op) {
  return GH_FIRST_FILLED + op->number <= nil_slot(checker);
}

static gh_slot register_for(uint64_t number) {
  return (gh_slot)(GH_FIRST_FILLED + number - 1);
}

static bool add_to_register(const mason *self, uint64_t number) {
  return allocate(self, register_for(number));
}

/* From 1 to `count`, and the same every time. */
static uint64_t scatter(uint64_t number, uint64_t count) {
  uint64_t bits = number * UINT64_C(0x9e3779b97f4a7c15);
  return 1 + (((bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32) * count >> 32);
}

static bool add_links(const mason *self, uint64_t number) {
  for (uint64_t child = 2 * number; child <= 2 * number + 1; child++) {
    uint64_t target = self->op->code == GH_OP_FILL_TREE ? child : scatter(child, self->filled);
    if (target <= self->filled)
      gh_perform_part(self->checker,
                      (gh_op){GH_OP_STORE, .source = register_for(target),
                              .place = link_of(self, register_for(number), child % 2)});
  }
  return self->checker->log->status == GH_HELD;
}

void gh_fill(gh_checker *checker, const gh_op *op) {
  mason self = {checker, op};
  gh_find_links(&checker->collector->kinds.items[op->choice], &self.links);
  self.filled = repeat(&self, op->number, add_to_register);
  repeat(&self, self.filled, add_links);
}
