/* The areas lie where the kernel puts nothing of its own accord and the sanitizers allow programs
 * to be, so the unmapped page on either side of one is its guard. */
#include "pages.h"

#include "../support/tables.h"

#include <ghostheap/support.h>

#include <sys/mman.h>
#include <unistd.h>

#define FIRST_BASE ((uintptr_t)0x200000000000)
#define AREA_STRIDE (2 * GH_MAX_AREA_BYTES)
#define BASE_STRIDE ((GH_MAX_SPACES + 2) * AREA_STRIDE)
enum { BASES = 8 };

static bool map_at(unsigned char *address, size_t bytes, int protection) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  return mmap(address, bytes, protection, flags, -1, 0) == address;
}

/* A page below the areas marks them as taken, should a process have more than one checker. */
static unsigned char *claim_of(unsigned char *base) {
  return base - GH_MAX_AREA_BYTES;
}

static unsigned char *claim_base(void) {
  for (uintptr_t i = 0; i < BASES; i++) {
    unsigned char *base = (unsigned char *)(FIRST_BASE + i * BASE_STRIDE);
    if (map_at(claim_of(base), 1, PROT_NONE))
      return base;
  }
  gh_out_of_memory();
}

unsigned char *gh_pages_resize(gh_pages *pages, size_t area, size_t bytes) {
  if (!pages->base)
    pages->base = claim_base();
  size_t page = (size_t)getpagesize();
  size_t wanted = (bytes + page - 1) / page * page;
  size_t size = pages->sizes[area];
  unsigned char *start = pages->base + area * AREA_STRIDE;
  if (wanted < size)
    munmap(start + wanted, size - wanted);
  if (wanted > size && !map_at(start + size, wanted - size, PROT_READ | PROT_WRITE))
    gh_out_of_memory();
  gh_prefer_huge_pages(start, wanted);
  pages->sizes[area] = wanted;
  return start;
}

void gh_pages_free(gh_pages *pages) {
  if (!pages->base)
    return;
  for (size_t area = 0; area <= GH_MAX_SPACES; area++)
    gh_pages_resize(pages, area, 0);
  munmap(claim_of(pages->base), 1);
  pages->base = NULL;
}
