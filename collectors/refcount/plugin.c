#include "refcount.h"

#include "../parts/adapter.h"
#include "../parts/exports.h"
#include "plugin_faults.h"

#include <string.h>

enum { WORDS, MARK_STACK, CANDIDATES };

static const gh_setting settings[] = {
    [WORDS] = WORDS_SETTING("how many words the heap has"),
    [MARK_STACK] = MARK_STACK_SETTING,
    [CANDIDATES] = {"candidates", "how many candidates the buffer has room for", .standard = 16,
                    .min = 1, .search_max = 16, .max = 1 << 20},
};

static const char *const checkpoints[] = {[SUBTRACTED] = "subtracted",
                                          [JUDGED] = "judged",
                                          [REPRIEVED] = "reprieved",
                                          [DELETED] = "deleted"};

/* Kinds */

enum { POINTERS, DENSE, BYTES, WEAK_REF };
enum { LONGEST = 1 << 20 };

static const gh_edge edges[] = {{"referent", .weak = true, .cleared = GH_CLEARED_FIRST}};

static const gh_kind own_kinds[] = {
    [POINTERS] = {"pointers", .element = "p", .max_length = LONGEST},
    [DENSE] = {"dense", .head = "pwpw"},
    [BYTES] = {"bytes", .element = "b", .max_length = LONGEST},
    [WEAK_REF] = {"weak-ref", .head = "p", .edges = 1},
};

static const descriptor descriptors[] = {
    [POINTERS] = {.rank = 1, .record_bytes = 8, .pointers = {MAP_DENSE, {0x1}}},
    [DENSE] = {.record_bytes = 4 * 8, .pointers = {MAP_DENSE, {0x5}}},
    [BYTES] = {.rank = 1, .record_bytes = 1},
    [WEAK_REF] = {.record_bytes = 2 * 8, .role = WEAK_REFERENCE, .pointers = {MAP_DENSE, {0x3}}},
};

static uint64_t object_bytes(uint32_t kind, uint32_t length) {
  return (words_needed(&descriptors[kind], &length) - 1) * sizeof(word);
}

/* Opening and shutting down */

typedef struct refcount_plugin {
  adapter adapter;
  refcount collector;
} refcount_plugin;

static refcount *collector_of(void *heap) {
  return &((refcount_plugin *)heap)->collector;
}

static gh_host *host_of(void *heap) {
  return collector_of(heap)->arena.host;
}

static void finalize(refcount *collector, object *target) {
  gh_host *host = collector->arena.host;
  host->finalize(host, adapter_peek_identity(NULL, (gh_view){.address = (uintptr_t)target}));
}

static void export_variables(gh_host *host, const refcount *collector) {
  export_gray_set(host, &collector->worklist.gray);
  export_sweeper(host, &collector->sweeper);
  export_word(host, "buffered", &collector->candidates.count);
  export_word(host, "unbuffered", &collector->candidates.unbuffered);
  export_word(host, "finalizing", &collector->finalizing);
  host->export_memory(host, "first_due", &collector->first_due, sizeof collector->first_due);
}

static void *open_heap(gh_host *host) {
  const uint64_t *set = host->settings;
  refcount_plugin *self = host->reallocate(host, NULL, sizeof *self);
  if (!self)
    return NULL;
  refcount_memory memory = {lend_marked_memory(host, set[WORDS], set[MARK_STACK]),
                            .candidate_capacity = set[CANDIDATES]};
  memory.tallies = lend(host, "tallies", TALLY_COUNT(set[WORDS]) * sizeof(tally));
  memory.candidates = lend(host, "candidates", set[CANDIDATES] * sizeof(object *));
  refcount_create(&self->collector, memory, finalize, host);
  export_variables(host, &self->collector);
  variables_open(&self->adapter.variables, host);
  self->adapter.arena = &self->collector.arena;
  self->adapter.types =
      memcpy(lend(host, "types", sizeof descriptors), descriptors, sizeof descriptors);
  lend(host, "tables", sizeof(word)); /* the spec asks for it, though no map here has one */
  return self;
}

static void shut_down(void *heap) {
  gh_host *host = host_of(heap);
  refcount_shut_down(collector_of(heap));
  if (!GH_FAULT(host, SHUTDOWN_LEAKS))
    host->reallocate(host, heap, 0);
}

/* Operations */

static void *held_by(void *heap, gh_slot slot) {
  return *adapter_root(heap, slot);
}

static void set_root(void *heap, gh_slot slot, void *value) {
  refcount_assign(collector_of(heap), adapter_root(heap, slot), value);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  const descriptor *type = &((adapter *)heap)->types[kind];
  return adapter_adopt(heap, target, refcount_allocate(collector_of(heap), type, &length),
                       identity);
}

static void load(void *heap, gh_slot target, gh_place place) {
  void *value = place.access == GH_EDGE ? *refcount_weak_field(held_by(heap, place.slot))
                                        : *adapter_field(heap, place);
  if (GH_FAULT(host_of(heap), LOAD_NOT_COUNTED) && !held_by(heap, target))
    *adapter_root(heap, target) = value;
  else
    set_root(heap, target, value);
}

static void store(void *heap, gh_place place, gh_slot source) {
  if (place.access == GH_EDGE)
    refcount_assign_weak(collector_of(heap), held_by(heap, place.slot), held_by(heap, source));
  else
    refcount_assign(collector_of(heap), adapter_field(heap, place), held_by(heap, source));
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  set_root(heap, target, held_by(heap, source));
}

static void offset(void *heap, gh_slot target, gh_slot source, int64_t bytes) {
  set_root(heap, target, (char *)held_by(heap, source) + bytes);
}

static uintptr_t point_outside(void *heap, gh_slot target, uint32_t number) {
  set_root(heap, target, NULL);
  return adapter_outside(heap, target, number);
}

static void empty_slot(void *collector, void **slot) {
  refcount_assign(collector, slot, NULL);
}

/* A frame with no caller is a set of roots by itself. */
static void pop(void *heap, uint32_t set) {
  root_set popped = ((adapter *)heap)->variables.roots;
  adapter_pop(heap, set);
  popped.segment_count = 0;
  popped.top_frame->caller = NULL;
  if (!GH_FAULT(host_of(heap), POP_KEEPS_COUNTS))
    visit_roots(&(visitor){empty_slot, collector_of(heap), host_of(heap)}, &popped);
}

static void attach_finalizer(void *heap, gh_slot slot, gh_node identity) {
  (void)identity;
  refcount_attach_finalizer(collector_of(heap), held_by(heap, slot));
}

static void revive(void *heap, gh_slot target) {
  set_root(heap, target, collector_of(heap)->finalizing);
}

static void collect(void *heap) {
  refcount_collect(collector_of(heap));
}

static gh_view peek_field(void *heap, gh_view holder, gh_access access, uint32_t index) {
  if (access == GH_EDGE)
    return (gh_view){.address = (uintptr_t)*refcount_weak_field((object *)holder.address)};
  return adapter_peek_field(heap, holder, access, index);
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "refcount",
    .description = "reference counts with trial deletion, weak references and finalizers",
    .depth = GH_DEPTH_GHOST,
    .traits = GH_NON_MOVING | GH_FALLIBLE | GH_HEEDS_URGING | GH_FINALIZES_AT_SHUTDOWN,
    .kinds = GH_LIST(own_kinds),
    .edges = GH_LIST(edges),
    .root_sets = GH_LIST(root_sets),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .object_bytes = object_bytes,
    .open = open_heap,
    .shutdown = shut_down,
    .allocate = allocate,
    .load = load,
    .store = store,
    .store_data = adapter_store_data,
    .copy = copy,
    .offset = offset,
    .outside = point_outside,
    .push = adapter_push,
    .pop = pop,
    .attach_finalizer = attach_finalizer,
    .revive = revive,
    .collect = collect,
    .peek_root = adapter_peek_root,
    .peek_field = peek_field,
    .peek_identity = adapter_peek_identity,
};
