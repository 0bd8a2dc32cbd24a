#include "bulk.h"

#include <sys/mman.h>
#include <unistd.h>

bool resize_bulk(bulk *self, size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *start = self->start ? mremap(self->start, self->bytes, bytes, MREMAP_MAYMOVE)
                            : mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED)
    return false;
  madvise(start, bytes, MADV_HUGEPAGE);
  madvise(start, bytes, MADV_DONTFORK);
  *self = (bulk){start, bytes};
  return true;
}

void free_bulk(bulk *self) {
  if (self->start)
    munmap(self->start, self->bytes);
  *self = (bulk){0};
}

uint64_t physical_memory(void) {
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
