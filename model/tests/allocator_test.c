#include "../checker/allocator.h"
#include "testing.h"

enum { HELD = 50, ROUNDS = 4000, GUARD = 16 };

static gh_allocator allocator;

static unsigned char *lend(size_t bytes) {
  return gh_lend_block(&allocator, bytes)->start;
}

static void take_back(const unsigned char *start) {
  gh_take_back(&allocator, gh_block_at(&allocator, start));
}

static const unsigned char *stray_write(void) {
  const gh_block *block;
  return gh_find_stray_write(&allocator, &block);
}

static bool notices_write(unsigned char *byte) {
  *byte ^= 1;
  bool noticed = stray_write() == byte;
  *byte ^= 1;
  return noticed;
}

static bool is_filled(const unsigned char *start, size_t size, size_t filling) {
  while (size > 0 && start[size - 1] == filling)
    size--;
  return size == 0;
}

/* Each block is filled with its own number, so an overlap shows. */
Test(allocator, blocks_are_aligned_and_apart_and_their_proper_use_is_no_finding) {
  unsigned char *starts[HELD] = {0};
  size_t sizes[HELD] = {0};
  for (int round = 0; round < ROUNDS; round++) {
    size_t i = draw_below(HELD);
    bool intact = is_filled(starts[i], sizes[i], i);
    if (starts[i])
      take_back(starts[i]);
    sizes[i] = 1 + draw_below(1U << draw_below(14));
    starts[i] = memset(lend(sizes[i]), (int)i, sizes[i]);
    cr_assert(intact && (uintptr_t)starts[i] % 16 == 0, "round %d", round);
  }
  cr_expect_null(stray_write());
  cr_expect_lt(allocator.blocks.count, ROUNDS, "freed blocks are used again");
}

Test(allocator, every_byte_of_a_guard_and_of_a_freed_block_is_watched) {
  for (ptrdiff_t size = 1; size <= 70; size++) {
    unsigned char *start = lend((size_t)size);
    bool right = true;
    for (ptrdiff_t offset = -GUARD; offset < size + GUARD; offset++)
      right &= notices_write(start + offset) == (offset < 0 || offset >= size);
    take_back(start);
    for (ptrdiff_t offset = -GUARD; offset < size + GUARD; offset++)
      right &= notices_write(start + offset);
    cr_assert(right, "a block of %td bytes", size);
  }
}

static size_t bytes_freed_before_reuse(const unsigned char *freed, size_t size) {
  size_t bytes = 0;
  for (unsigned char *next; bytes < 4 * GH_QUARANTINE_BYTES && (next = lend(size)) != freed;) {
    take_back(next);
    bytes += size;
  }
  return bytes;
}

Test(allocator, a_freed_block_waits_out_its_quarantine) {
  unsigned char *first = lend(1024);
  take_back(first);
  size_t waited = bytes_freed_before_reuse(first, 1024);
  cr_expect(waited >= GH_QUARANTINE_BYTES && waited < 2 * GH_QUARANTINE_BYTES, "%zu", waited);
}

Test(allocator, reuse_does_not_wipe_out_the_evidence) {
  unsigned char *first = lend(1024);
  take_back(first);
  first[500] = 0;
  cr_expect_eq(bytes_freed_before_reuse(first, 1024), 4 * GH_QUARANTINE_BYTES);
  cr_expect_eq(stray_write(), first + 500);
}

Test(allocator, a_reset_repeats_the_addresses_and_zeroes_the_spaces) {
  static const size_t sizes[] = {24, 5000, 3 << 20};
  for (size_t i = 0; i < GH_COUNT_OF(sizes); i++) {
    gh_allocator_reset(&allocator);
    unsigned char *block = lend(sizes[i]);
    unsigned char *space = memset(gh_lend_space(&allocator, sizes[i])->start, 1, sizes[i]);
    block[-1] = 0;
    gh_allocator_reset(&allocator);
    cr_expect_eq(lend(sizes[i]), block);
    cr_expect_eq(gh_lend_space(&allocator, sizes[i])->start, space);
    cr_expect(is_filled(space, sizes[i], 0));
    cr_expect_null(stray_write());
    cr_expect(notices_write(space - 1));
  }
}

Test(allocator, refuses_what_is_past_its_limits) {
  for (int i = 0; i < GH_MAX_SPACES; i++)
    cr_assert_not_null(gh_lend_space(&allocator, 8));
  cr_expect_null(gh_lend_space(&allocator, 8));
  cr_expect_null(gh_lend_block(&allocator, GH_MAX_AREA_BYTES));
  cr_expect_null(gh_lend_block(&allocator, SIZE_MAX));
}
