#include "tables.h"

#include <ghostheap/support.h>

#include <sys/mman.h>
#include <unistd.h>

enum { LARGE = 4 << 20 };

void gh_prefer_huge_pages(void *start, size_t bytes) {
  if (bytes < LARGE)
    return;
  size_t lead = (uintptr_t)start % (size_t)getpagesize();
  madvise((char *)start - lead, lead + bytes, MADV_HUGEPAGE);
}

void *gh_allocate_table(size_t count, size_t size) {
  void *table = gh_allocate(count, size);
  gh_prefer_huge_pages(table, count * size);
  return table;
}
