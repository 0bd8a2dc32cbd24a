#include "variables.h"

#include "faults.h"
#include "lend.h"

#include <string.h>

enum { GLOBALS, STATICS, STACK };
enum { EMPTY_FRAME = 6 };
enum { SEGMENT_COUNT = 1 + STACK, STACK_SLOTS = 16, FRAME_WORDS = sizeof(frame) / sizeof(void *) };

/* The frame of `push stack N` stands at call site N. Sites 1, 4 and 5 are lost to compression, and
 * sites 2 and 3 differ only in the form of their maps. */
static const char *const frames[] = {"p", "p", "pp", "wwp", "wwp", "wwpw", "", "wp", "wpwp", NULL};

static const call_site call_sites[] = {
    {0x401005, {MAP_DENSE, {0x1}}},     {0x401012, {MAP_DENSE, {0x1}}},
    {0x401013, {MAP_DENSE, {0x3}}},     {0x401040, {MAP_SPARSE, {0x3}}},
    {0x401047, {MAP_SPARSE, {0x3}}},    {0x401100, {MAP_SPARSE, {0x3}}},
    {0x401180, {MAP_DENSE, {0x0}}},     {0x402000, {MAP_DENSE, {0x2}}},
    {0x40200b, {MAP_SPARSE, {0x0402}}},
};

const gh_root_set root_sets[] = {
    [GLOBALS] = {"globals", .layout = "pwp"},
    [STATICS] = {"statics", .layout = "wppwwpwppp"},
    [STACK] = {"stack", .frames = frames, .capacity = STACK_SLOTS},
};

static void add_slots(variables *self, size_t count) {
  for (; count > 0; count--) {
    *self->unused = NULL;
    self->addresses[self->slot_count++] = self->unused++;
  }
}

static size_t bitmap_bytes(size_t slots) {
  return (slots + 7) / 8;
}

/* With no layout, every slot is a pointer. */
static segment add_segment(variables *self, size_t count, const char *layout, uint8_t *bitmap) {
  segment added = {self->unused, count, bitmap};
  for (size_t i = 0; i < count; i++)
    bitmap[i / 8] |= (uint8_t)((!layout || layout[i] == 'p') << i % 8);
  add_slots(self, count);
  return added;
}

static void add_segments(variables *self, gh_host *host, size_t slots) {
  segment *segments = lend(host, "segments", SEGMENT_COUNT * sizeof *segments);
  uint8_t *bitmap = lend(host, "bitmaps", bitmap_bytes(slots) + SEGMENT_COUNT);
  for (size_t i = 0; i < SEGMENT_COUNT; i++) {
    const char *layout = i == 0 ? NULL : root_sets[i - 1].layout;
    segments[i] = add_segment(self, layout ? strlen(layout) : host->register_count, layout, bitmap);
    bitmap += bitmap_bytes(segments[i].count);
  }
  self->roots.segments = segments;
  self->roots.segment_count = SEGMENT_COUNT;
}

static void add_call_sites(variables *self, gh_host *host) {
  call_site *sites = memcpy(host->reserve(host, sizeof call_sites), call_sites, sizeof call_sites);
  size_t count = compress_call_sites(sites, sizeof call_sites / sizeof *sites, host);
  host->export_memory(host, "call_sites", sites, count * sizeof *sites);
  self->roots.call_sites = sites;
  self->roots.call_site_count = count;
}

/* The stack has room for as many frames as slots, since a frame may be empty. */
void variables_open(variables *self, gh_host *host) {
  size_t statics =
      host->register_count + strlen(root_sets[GLOBALS].layout) + strlen(root_sets[STATICS].layout);
  size_t words = statics + (size_t)STACK_SLOTS * (1 + FRAME_WORDS);
  *self = (variables){0};
  self->addresses = lend(host, "addresses", (statics + STACK_SLOTS) * sizeof(void **));
  self->unused = lend(host, "variables", words * sizeof(void *));
  add_segments(self, host, statics);
  add_call_sites(self, host);
  export_word(host, "top_frame", &self->roots.top_frame);
  if (PART_FAULT(host, "start-leaves-its-frame")) {
    variables_push(self, EMPTY_FRAME);
    self->unused = (void **)self->roots.top_frame;
  }
}

void variables_push(variables *self, uint32_t site) {
  frame *callee = (frame *)self->unused;
  callee->caller = self->roots.top_frame;
  callee->return_address = call_sites[site].return_address;
  self->roots.top_frame = callee;
  self->unused = callee->slots;
  add_slots(self, strlen(frames[site]));
}

void variables_pop(variables *self) {
  frame *callee = self->roots.top_frame;
  self->slot_count -= (gh_slot)(self->unused - callee->slots);
  self->unused = (void **)callee;
  self->roots.top_frame = callee->caller;
}
