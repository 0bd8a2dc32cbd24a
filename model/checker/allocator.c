/* Each block has guard bytes on both sides, and is filled with poison when it is freed. It is used
 * again only after GH_QUARANTINE_BYTES more have been freed, and stays poisoned until then. The
 * books are kept out of the collector's reach. */
#include "allocator.h"

#include "../ghost/region.h"

#include <stdlib.h>
#include <string.h>

/* As a pointer, a word of either filling is outside the address space. */
enum { POISON = 0xdb, RUBBISH = 0xa5 };
enum { GUARD = 16, SPACE_GUARD = 256, BLOCK_AREA = 0, AREA_GROWTH = 1 << 20 };

void gh_allocator_reset(gh_allocator *allocator) {
  allocator->top = 0;
  allocator->space_count = 0;
  allocator->blocks.count = 0;
  gh_region_clear(&allocator->index);
  allocator->oldest_quarantined = 0;
  allocator->quarantined_bytes = 0;
  memset(allocator->free_lists, 0, sizeof allocator->free_lists);
}

void gh_allocator_free(gh_allocator *allocator) {
  gh_pages_free(&allocator->pages);
  gh_region_free(&allocator->index);
  free(allocator->blocks.items);
}

/* Four classes to each doubling, counted in units of a guard. */
static size_t class_of(size_t bytes, size_t *room) {
  size_t units = (bytes + GUARD - 1) / GUARD;
  size_t shift = units < 8 ? 0 : (size_t)(61 - __builtin_clzll(units));
  size_t steps = (units + ((size_t)1 << shift) - 1) >> shift;
  *room = (steps << shift) * GUARD;
  return 4 * shift + steps;
}

static gh_block *add_block(gh_allocator *allocator, gh_block block) {
  GH_PUSH(allocator->blocks, block);
  gh_region_set(&allocator->index, (uintptr_t)block.start, (gh_node)allocator->blocks.count);
  return &allocator->blocks.items[allocator->blocks.count - 1];
}

static gh_block *carve(gh_allocator *allocator, size_t room) {
  size_t end = allocator->top + GUARD + room + GUARD;
  if (end + AREA_GROWTH > GH_MAX_AREA_BYTES)
    return NULL;
  if (end > allocator->pages.sizes[BLOCK_AREA])
    gh_pages_resize(&allocator->pages, BLOCK_AREA, end + AREA_GROWTH);
  unsigned char *start = allocator->pages.base + allocator->top + GUARD;
  allocator->top = end;
  memset(start - GUARD, POISON, GUARD);
  return add_block(allocator, (gh_block){.start = start});
}

/* Every operation audits every block, so this goes a guard at a time and never branches on what it
 * reads. `size` is at least a guard. */
typedef uint64_t guard_bits __attribute__((vector_size(GUARD)));

static guard_bits damage_at(const unsigned char *start) {
  guard_bits bits;
  memcpy(&bits, start, sizeof bits);
  return bits ^ UINT64_C(0x0101010101010101) * POISON;
}

static guard_bits damage_within(const unsigned char *start, size_t size) {
  guard_bits bits = damage_at(start + size - GUARD);
  for (size_t offset = 0; offset + GUARD < size; offset += GUARD)
    bits |= damage_at(start + offset);
  return bits;
}

static inline bool is_damaged(const gh_block *block) {
  guard_bits bits;
  if (block->state == GH_BLOCK_IN_USE)
    bits = damage_at(block->start - GUARD) | damage_at(block->start + block->size);
  else if (block->state == GH_BLOCK_FREED)
    bits = damage_within(block->start - GUARD, GUARD + block->size + GUARD);
  else
    bits = damage_within(block->start - SPACE_GUARD, SPACE_GUARD);
  return (bits[0] | bits[1]) != 0;
}

static const unsigned char *first_written(const gh_block *damaged) {
  const unsigned char *byte =
      damaged->start - (damaged->state == GH_BLOCK_SPACE ? SPACE_GUARD : GUARD);
  while (*byte == POISON) {
    byte++;
    if (byte == damaged->start && damaged->state == GH_BLOCK_IN_USE)
      byte += damaged->size;
  }
  return byte;
}

/* A damaged block is passed over, so that the evidence is still there to be found. */
static gh_block *reuse(gh_allocator *allocator, uint32_t *list) {
  gh_block *block = *list ? &allocator->blocks.items[*list - 1] : NULL;
  if (!block || is_damaged(block))
    return NULL;
  *list = block->next;
  return block;
}

gh_block *gh_lend_block(gh_allocator *allocator, size_t bytes) {
  if (bytes > GH_MAX_AREA_BYTES)
    return NULL;
  size_t room;
  gh_block *block = reuse(allocator, &allocator->free_lists[class_of(bytes, &room)]);
  if (!block)
    block = carve(allocator, room);
  if (!block)
    return NULL;
  *block = (gh_block){.start = block->start, .size = bytes, .state = GH_BLOCK_IN_USE};
  memset(block->start, RUBBISH, bytes);
  memset(block->start + bytes, POISON, GUARD);
  return block;
}

gh_block *gh_lend_space(gh_allocator *allocator, size_t bytes) {
  if (allocator->space_count == GH_MAX_SPACES || bytes > GH_MAX_AREA_BYTES - SPACE_GUARD)
    return NULL;
  size_t area = ++allocator->space_count;
  size_t size = (bytes + 7) / 8 * 8;
  if (size > AREA_GROWTH) /* fresh pages are cheaper than clearing this much */
    gh_pages_resize(&allocator->pages, area, 0);
  unsigned char *start = gh_pages_resize(&allocator->pages, area, SPACE_GUARD + size);
  start += allocator->pages.sizes[area] - size;
  memset(start - SPACE_GUARD, POISON, SPACE_GUARD);
  if (size <= AREA_GROWTH)
    memset(start, 0, size);
  return add_block(allocator, (gh_block){.start = start, .size = size, .state = GH_BLOCK_SPACE});
}

static void release_oldest(gh_allocator *allocator) {
  uint32_t place = allocator->oldest_quarantined;
  gh_block *block = &allocator->blocks.items[place - 1];
  size_t room;
  uint32_t *list = &allocator->free_lists[class_of(block->size, &room)];
  allocator->oldest_quarantined = block->next;
  allocator->quarantined_bytes -= block->size;
  block->next = *list;
  *list = place;
}

void gh_take_back(gh_allocator *allocator, gh_block *block) {
  uint32_t place = (uint32_t)(block - allocator->blocks.items) + 1;
  memset(block->start, POISON, block->size);
  block->state = GH_BLOCK_FREED;
  block->next = 0;
  while (allocator->quarantined_bytes > GH_QUARANTINE_BYTES)
    release_oldest(allocator);
  if (allocator->oldest_quarantined)
    allocator->blocks.items[allocator->newest_quarantined - 1].next = place;
  else
    allocator->oldest_quarantined = place;
  allocator->newest_quarantined = place;
  allocator->quarantined_bytes += block->size;
}

gh_block *gh_block_at(const gh_allocator *allocator, const void *start) {
  gh_node place = gh_region_get(&allocator->index, (uintptr_t)start);
  return place ? &allocator->blocks.items[place - 1] : NULL;
}

const gh_block *gh_block_around(const gh_allocator *allocator, uintptr_t address) {
  GH_EACH (block, allocator->blocks)
    if (address - (uintptr_t)block->start < block->size)
      return block;
  return NULL;
}

const unsigned char *gh_find_stray_write(const gh_allocator *allocator, const gh_block **block) {
  GH_EACH (candidate, allocator->blocks) {
    if (is_damaged(candidate)) {
      *block = candidate;
      return first_written(candidate);
    }
  }
  return NULL;
}

bool gh_newest_are_damaged(const gh_allocator *allocator, size_t count) {
  size_t end = allocator->blocks.count;
  for (size_t i = end - GH_MIN(count, end); i < end; i++)
    if (is_damaged(&allocator->blocks.items[i]))
      return true;
  return false;
}
