#include "sabotage.h"

#include "../run/loans.h"

#include <ghostheap/support.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 4 << 20 }; /* a larger heap takes too long to copy at each write */

static gh_collector inner;

static void end_peeks(void *heap) {
  if (inner.end_peeks)
    inner.end_peeks(heap);
}

/* By register. These are in malloc's memory, which a conservative collector does not scan. */
static GH_VECTOR(gh_view) stale;

static void *open_with_roots(gh_host *host) {
  stale.count = host->register_count;
  GH_RESERVE(stale, host->register_count);
  memset(stale.items, 0, stale.capacity * sizeof *stale.items);
  return inner.open(host);
}

static __attribute__((noinline)) void overlook_roots(void *heap) {
  gh_slot nil = (gh_slot)stale.count - 1;
  for (gh_slot slot = 0; slot < nil; slot++) {
    gh_view view = inner.peek_root(heap, slot);
    end_peeks(heap);
    if (view.address != 0) {
      stale.items[slot] = view;
      inner.copy(heap, slot, nil);
    }
  }
}

static void collect_without_roots(void *heap) {
  overlook_roots(heap);
  inner.collect(heap);
}

static gh_view peek_stale_root(void *heap, gh_slot slot) {
  bool is_stale = slot < stale.count && stale.items[slot].address != 0;
  return is_stale ? stale.items[slot] : inner.peek_root(heap, slot);
}

void drop_roots(gh_collector *table) {
  inner = *table;
  table->open = open_with_roots;
  table->collect = collect_without_roots;
  table->peek_root = peek_stale_root;
}

typedef struct changed_word {
  unsigned char *at;
  size_t bytes;
  uint64_t before;
  uint64_t after;
} changed_word;

static struct {
  undoing *notes;
  GH_VECTOR(unsigned char) image;
  GH_VECTOR(changed_word) changes;
  uint64_t loan_changes;
  uint64_t writes_begun; /* a finalizer may begin one inside another */
} saboteur;

static void *open_with_loans(gh_host *host) {
  follow_loans(host, NULL);
  saboteur.notes->is_under_way = false;
  return inner.open(host);
}

/* Returns the write's number, or zero if there is too much memory. */
static uint64_t begin_write(void) {
  saboteur.image.count = 0;
  saboteur.loan_changes = count_loan_changes();
  saboteur.writes_begun++;
  for (const loan *lent = NULL; (lent = next_loan(lent)); saboteur.image.count += lent->bytes) {
    if (saboteur.image.count + lent->bytes > MOST_BYTES)
      return 0;
    GH_RESERVE(saboteur.image, saboteur.image.count + lent->bytes);
    gh_copy_items(saboteur.image.items + saboteur.image.count, lent->start, lent->bytes, 1);
  }
  return saboteur.writes_begun;
}

static void list_changes(unsigned char *now, const unsigned char *before, size_t bytes) {
  enum { STRIDE = 256 };
  for (size_t start = 0; start < bytes; start += STRIDE) {
    size_t end = GH_MIN(start + STRIDE, bytes);
    if (memcmp(now + start, before + start, end - start) == 0)
      continue;
    for (size_t at = start; at < end; at += sizeof(uint64_t)) {
      changed_word word = {now + at, GH_MIN(sizeof(uint64_t), end - at)};
      memcpy(&word.before, before + at, word.bytes);
      memcpy(&word.after, now + at, word.bytes);
      if (word.before != word.after)
        GH_PUSH(saboteur.changes, word);
    }
  }
}

static uintptr_t peek_at(void *heap, gh_place place) {
  gh_view view = inner.peek_root(heap, place.slot);
  if (place.access != GH_ROOT)
    view = inner.peek_field(heap, view, place.access, place.index);
  end_peeks(heap);
  return view.address;
}

/* A write that borrowed or gave back memory did more than a barrier does, and is left as it is. */
static void undo_barrier(void *heap, gh_place place, uint64_t write) {
  if (write != saboteur.writes_begun || saboteur.loan_changes != count_loan_changes())
    return;
  const unsigned char *before = saboteur.image.items;
  saboteur.changes.count = 0;
  for (const loan *lent = NULL; (lent = next_loan(lent)); before += lent->bytes)
    list_changes(lent->start, before, lent->bytes);
  saboteur.notes->is_under_way = true;
  uintptr_t written = peek_at(heap, place);
  GH_EACH (word, saboteur.changes) {
    memcpy(word->at, &word->before, word->bytes);
    if (peek_at(heap, place) != written)
      memcpy(word->at, &word->after, word->bytes);
  }
  saboteur.notes->is_under_way = false;
}

/* Only one pointer in the place of another is sure to need no bookkeeping but a barrier's: an
 * object may keep count of the fields that are not nil. No peek looks an entry up by its key. */
static void store_barely(void *heap, gh_place place, gh_slot source) {
  bool replaces = place.access != GH_KEY && peek_at(heap, place) != 0 &&
                  peek_at(heap, (gh_place){source, GH_ROOT}) != 0;
  uint64_t write = replaces ? begin_write() : 0;
  inner.store(heap, place, source);
  if (write)
    undo_barrier(heap, place, write);
}

static void copy_barely(void *heap, gh_slot target, gh_slot source) {
  uint64_t write = begin_write();
  inner.copy(heap, target, source);
  undo_barrier(heap, (gh_place){target, GH_ROOT}, write);
}

static void load_barely(void *heap, gh_slot target, gh_place place) {
  uint64_t write = begin_write();
  inner.load(heap, target, place);
  undo_barrier(heap, (gh_place){target, GH_ROOT}, write);
}

void skip_barriers(gh_collector *table, unsigned which, undoing *notes) {
  inner = *table;
  saboteur.notes = notes;
  *notes = (undoing){0};
  table->open = open_with_loans;
  table->store = which & OF_STORES ? store_barely : table->store;
  table->copy = which & OF_ROOTS ? copy_barely : table->copy;
  table->load = which & OF_ROOTS ? load_barely : table->load;
}
