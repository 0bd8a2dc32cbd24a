#include "loans.h"

#include <ghostheap/support.h>

#include <stdlib.h>

#define uthash_fatal(message) gh_out_of_memory() /* NOLINT(readability-identifier-naming) */
#include <uthash.h>

typedef struct item {
  loan loan;
  UT_hash_handle hh;
} item;

static struct {
  gh_host lender; /* the services as they were */
  void (*ends)(gh_node owner);
  item *table;
  uint64_t changes;
} books;

static item *find(const void *start) {
  item *found;
  HASH_FIND_PTR(books.table, &start, found);
  return found;
}

static void *enter(loan lent) {
  item *fresh = gh_allocate(1, sizeof *fresh);
  fresh->loan = lent;
  HASH_ADD_PTR(books.table, loan.start, fresh);
  books.changes++;
  return lent.start;
}

static void strike_out(item *stale) {
  HASH_DEL(books.table, stale);
  free(stale);
  books.changes++;
}

typedef void *allocator(gh_host *host, void *block, size_t bytes);

static void *borrow(allocator *from, gh_host *host, void *block, size_t bytes) {
  item *stale = find(block);
  gh_node owner = stale ? stale->loan.owner : 0;
  void *fresh = from(host, block, bytes);
  if (stale && (fresh || bytes == 0))
    strike_out(stale);
  if (owner && bytes == 0 && books.ends)
    books.ends(owner);
  return fresh ? enter((loan){fresh, bytes, owner}) : NULL;
}

static void *reallocate(gh_host *host, void *block, size_t bytes) {
  return borrow(books.lender.reallocate, host, block, bytes);
}

static void *reallocate_surely(gh_host *host, void *block, size_t bytes) {
  return borrow(books.lender.reallocate_surely, host, block, bytes);
}

static void *reserve(gh_host *host, size_t bytes) {
  return enter((loan){books.lender.reserve(host, bytes), bytes});
}

static void watch(gh_host *host, const void *block, gh_node identity) {
  item *watched = find(block);
  books.lender.watch(host, block, identity);
  if (watched)
    watched->loan.owner = identity;
}

void follow_loans(gh_host *host, void (*ends)(gh_node owner)) {
  item *stale = books.table;
  HASH_CLEAR(hh, books.table);
  for (item *next; stale; stale = next) {
    next = stale->hh.next;
    free(stale);
  }
  books.ends = ends;
  if (host->reallocate == reallocate)
    return;
  books.lender = *host;
  host->reallocate = reallocate;
  host->reallocate_surely = reallocate_surely;
  host->reserve = reserve;
  host->watch = watch;
}

const loan *next_loan(const loan *previous) {
  return (const loan *)(previous ? ((const item *)previous)->hh.next : books.table);
}

uint64_t count_loan_changes(void) {
  return books.changes;
}
