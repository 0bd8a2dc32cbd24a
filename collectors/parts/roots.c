#include "roots.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

static bool are_equal(pointer_map a, pointer_map b, const gh_host *host) {
  return (a.form == b.form || PART_FAULT(host, "compresses-too-much")) && a.bits == b.bits;
}

size_t compress_call_sites(call_site *sites, size_t count, gh_host *host) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (kept == 0 || !are_equal(sites[i].pointers, sites[kept - 1].pointers, host))
      sites[kept++] = sites[i];
  return kept;
}

/* The last of `count` entries that is at or below the address. */
static const call_site *find_call_site(const call_site *sites, size_t count, uintptr_t address) {
  size_t low = 0;
  for (size_t high = count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    if (sites[middle].return_address <= address)
      low = middle;
    else
      high = middle;
  }
  return &sites[low];
}

static void visit_frame(const visitor *self, const root_set *roots, frame *active) {
  size_t count = roots->call_site_count - FAULT("skips-last-call-site");
  const call_site *site = find_call_site(roots->call_sites, count, active->return_address);
  visit_record(self, active->slots, site->pointers);
}

static void visit_segment(const visitor *self, const segment *statics) {
  for (size_t i = 0; i < statics->count; i++)
    if (statics->bitmap[FAULT("bitmap-repeats") ? 0 : i / 8] >> i % 8 & 1)
      self->visit(self->collector, &statics->slots[i]);
}

void visit_roots(const visitor *self, const root_set *roots) {
  for (size_t i = 0; i < roots->segment_count - FAULT("skips-last-segment"); i++)
    visit_segment(self, &roots->segments[i]);
  for (frame *active = roots->top_frame; active; active = active->caller)
    if (!FAULT("skips-oldest-frame") || active->caller)
      visit_frame(self, roots, active);
}
