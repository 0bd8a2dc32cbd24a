/* All three of CPython's allocators. An interpreter starts before there is a checker to lend it
 * memory, so its start is served from an arena that only
 * grows. Once a heap is open, every block is lent. */
#include "adapter.h"

enum { ARENA_BYTES = 1 << 28, ALIGNMENT = 16 };

static _Alignas(ALIGNMENT) unsigned char arena[ARENA_BYTES];
static size_t arena_used;
static bool is_lending;

static bool is_in_arena(const void *block) {
  return (uintptr_t)block - (uintptr_t)arena < ARENA_BYTES;
}

static size_t *size_of(void *block) {
  return (size_t *)block - 1;
}

static void *carve(size_t bytes) {
  gh_host *host = python.host;
  size_t room = (bytes + sizeof(size_t) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (host && host->refuses(host))
    return NULL;
  if (arena_used + ALIGNMENT + room > ARENA_BYTES) {
    if (host)
      host->give_up(host, "one process cannot start this many interpreters");
    return NULL;
  }
  void *block = arena + arena_used + ALIGNMENT;
  arena_used += room;
  *size_of(block) = bytes;
  return block;
}

/* A request for no bytes must get a block. */
static void *reallocate(void *context, void *block, size_t bytes) {
  (void)context;
  gh_host *host = python.host;
  bytes += bytes == 0;
  if (block && !is_in_arena(block))
    return host->reallocate(host, block, bytes);
  if (block && bytes <= *size_of(block))
    return block;
  void *fresh = is_lending ? host->reallocate(host, NULL, bytes) : carve(bytes);
  return fresh && block ? memcpy(fresh, block, *size_of(block)) : fresh;
}

static void *lend(void *context, size_t bytes) {
  return reallocate(context, NULL, bytes);
}

static void *lend_zeroed(void *context, size_t count, size_t size) {
  void *block = lend(context, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

static void take_back(void *context, void *block) {
  (void)context;
  if (block && !is_in_arena(block))
    python.host->reallocate(python.host, block, 0);
}

void install_allocator(void) {
  PyMemAllocatorEx allocator = {NULL, lend, lend_zeroed, reallocate, take_back};
  PyMem_SetAllocator(PYMEM_DOMAIN_RAW, &allocator);
  PyMem_SetAllocator(PYMEM_DOMAIN_MEM, &allocator);
  PyMem_SetAllocator(PYMEM_DOMAIN_OBJ, &allocator);
}

void set_lending(bool is_on) {
  is_lending = is_on;
}
