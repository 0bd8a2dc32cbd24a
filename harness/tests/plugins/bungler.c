/* The plugin that $VICTIM names, with the slip that $SLIP names added to its adapter, and with the
 * bits of $TRAITS the other way. What it holds on to goes in registers that the checker does not
 * know of, so the victim's root sets are left out. So are its faults, without $KEEP_FAULTS.
 * $VICTIM_VERSION takes the place of its version. */
#define gh_plugin declared_plugin /* NOLINT(readability-identifier-naming) */
#include <ghostheap/plugin.h>
#undef gh_plugin

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

__attribute__((visibility("default"))) gh_collector gh_plugin;

enum { HIDDEN = 32, DEBT_ALLOWED = 200 };

static gh_collector victim;
static const char *slip;

static struct {
  gh_slot nil; /* the hidden registers come after it */
  gh_slot used;
  unsigned debt;
  unsigned allocations; /* in the life of the process */
} state;

static bool has(const char *name) {
  return strcmp(slip, name) == 0;
}

static void *open_heap(gh_host *host) {
  if (host->register_count != state.nil + 1 + HIDDEN) {
    state.nil = host->register_count - 1;
    host->register_count += HIDDEN;
  }
  state.used = state.debt = 0;
  void *heap = has("no-heap") ? NULL : victim.open(host);
  if (heap && has("roots-in-an-array"))
    victim.allocate(heap, state.nil + 1, 0, 2, 0);
  return heap;
}

static void hold_on_to(void *heap, gh_slot slot) {
  victim.copy(heap, state.nil + 1 + state.used++ % (HIDDEN - 1), slot);
}

static void after_rooting(void *heap, gh_slot slot) {
  if (!has("roots-in-an-array"))
    return;
  victim.store(heap, (gh_place){state.nil + 1}, slot);
  victim.store(heap, (gh_place){state.nil + 1}, state.nil);
}

static bool is_odd(uint64_t number) {
  return number * UINT64_C(0x9e3779b97f4a7c15) >> 63;
}

static bool is_time_to_collect(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  static void *block;
  block = block ? block : malloc(1);
  return (has("growing-walk") && state.debt > DEBT_ALLOWED) ||
         (has("clock") && is_odd((uint64_t)now.tv_nsec)) ||
         (has("address") && is_odd((uintptr_t)block * ++state.used)) ||
         (has("global") && is_odd(++state.allocations));
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  if (is_time_to_collect()) {
    state.debt = 0;
    victim.collect(heap);
  }
  bool allocated = victim.allocate(heap, target, kind, length, identity);
  if (has("unrestored-arena"))
    hold_on_to(heap, target);
  after_rooting(heap, target);
  return allocated;
}

static void load(void *heap, gh_slot target, gh_place place) {
  victim.load(heap, target, place);
  if (has("missed-decref"))
    hold_on_to(heap, target);
  after_rooting(heap, target);
}

static void store(void *heap, gh_place place, gh_slot source) {
  if (has("crashing-store"))
    abort();
  if (has("uncleared-scratch"))
    victim.copy(heap, state.nil + 1, source);
  place.index = has("wrong-field") && place.access == GH_FIELD ? 0 : place.index;
  victim.store(heap, place, source);
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  victim.copy(heap, target, source);
  after_rooting(heap, target);
}

static void collect(void *heap) {
  while (has("hanging-collect"))
    pause();
  if (has("unrooted-register"))
    victim.copy(heap, 2, state.nil);
  victim.collect(heap);
}

static gh_view peek_root(void *heap, gh_slot slot) {
  if (has("collecting-iterator") && slot == 0)
    victim.collect(heap);
  state.debt++;
  return victim.peek_root(heap, slot);
}

__attribute__((constructor)) static void make_table(void) {
  const char *path = getenv("VICTIM");
  const char *traits = getenv("TRAITS");
  const char *chosen = getenv("SLIP");
  void *library = path ? dlopen(path, RTLD_NOW) : NULL;
  if (!library)
    abort();
  slip = chosen ? chosen : "";
  gh_plugin = victim = *(const gh_collector *)dlsym(library, "gh_plugin");
  gh_plugin.traits ^= traits ? (uint32_t)strtoul(traits, NULL, 0) : 0;
  gh_plugin.faults.count = getenv("KEEP_FAULTS") ? victim.faults.count : 0;
  gh_plugin.runtime_version =
      getenv("VICTIM_VERSION") ? getenv("VICTIM_VERSION") : victim.runtime_version;
  if (!*slip)
    return;
  gh_plugin.root_sets.count = gh_plugin.own_root_set_count = 0;
  gh_plugin.open = open_heap;
  gh_plugin.allocate = allocate;
  gh_plugin.load = load;
  gh_plugin.store = store;
  gh_plugin.copy = copy;
  gh_plugin.collect = collect;
  gh_plugin.peek_root = peek_root;
}
