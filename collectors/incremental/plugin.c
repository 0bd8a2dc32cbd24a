#include "barriers.h"

#include "../parts/adapter.h"
#include "../parts/exports.h"
#include "plugin_faults.h"
#include "plugin_kinds.h"

enum { WORDS, MARK_STACK, ENTRIES, BARRIER, STEP_WORK, PACE, FINALIZERS };
enum { EARLY, LATE };
enum { REGISTRY_CAPACITY = 32 };

static const gh_setting settings[] = {
    [WORDS] = {"words", "how many words the heap has", .standard = 256, .min = 32,
               .search_max = 448, .max = 1 << 28, .per_live_object = 16},
    [MARK_STACK] = MARK_STACK_SETTING,
    [ENTRIES] = {"entries", "how many entries the tables can have between them", .standard = 16,
                 .min = 1, .search_max = 16, .max = 1 << 20},
    [BARRIER] = {"barrier", "what a store does while marking",
                 .choices = (const char *const[]){"insertion", "retreating", "snapshot", NULL}},
    [STEP_WORK] = {"step-work", "how many objects a step marks or sweeps", .standard = 1, .min = 1,
                   .search_max = 4, .max = 1 << 30},
    [PACE] = {"pace", "how many objects an allocation marks or sweeps for each of its words",
              .search_max = 2, .max = 1 << 10},
    [FINALIZERS] = {"finalizers", "whether they run when a cycle ends, or wait for a drain",
                    .choices = (const char *const[]){[EARLY] = "early", [LATE] = "late", NULL}},
};

static const char *const checkpoints[] = {
    [ROOTED] = "rooted", [MARKED] = "marked", [SWEPT] = "swept"};

/* Opening and shutting down */

typedef struct incremental_plugin {
  adapter adapter;
  incremental *collector;
} incremental_plugin;

static incremental *collector_of(void *heap) {
  return ((incremental_plugin *)heap)->collector;
}

static void finalize(void *program, void *target) {
  gh_host *host = program;
  host->finalize(host, adapter_peek_identity(NULL, (gh_view){.address = (uintptr_t)target}));
}

#define EXPORT(name, variable) host->export_memory(host, name, &(variable), sizeof(variable))

static void export_variables(gh_host *host, const incremental *collector) {
  export_gray_set(host, &collector->marker.gray);
  export_sweeper(host, &collector->sweeper);
  export_word(host, "sweep_next", &collector->sweeper.next);
  export_word(host, "sweep_limit", &collector->sweeper.limit);
  export_word(host, "containers", &collector->containers.first);
  export_word(host, "spare_entries", &collector->containers.spare);
  export_word(host, "registered", &collector->finalizers.count);
  EXPORT("barrier", collector->policy.barrier);
  EXPORT("step_work", collector->policy.step_work);
  EXPORT("pace", collector->policy.pace);
  EXPORT("finalizes_early", collector->policy.finalizes_early);
  EXPORT("phase", collector->phase);
  EXPORT("used_words", collector->used_words);
  EXPORT("threshold", collector->threshold);
  EXPORT("steps", collector->steps);
  EXPORT("cycles", collector->cycles);
}

static void create(incremental_plugin *self, gh_host *host) {
  const uint64_t *set = host->settings;
  incremental_policy policy = {(barrier_kind)set[BARRIER], set[STEP_WORK], set[PACE],
                               set[FINALIZERS] == EARLY};
  incremental_memory memory = {lend_marked_memory(host, set[WORDS], set[MARK_STACK]),
                               .entry_count = set[ENTRIES]};
  memory.entries = lend(host, "entries", memory.entry_count * sizeof(entry));
  finalizer_setup finalizing = {lend(host, "registry", REGISTRY_CAPACITY * sizeof(finalization)),
                                REGISTRY_CAPACITY, finalize, host};
  variables_open(&self->adapter.variables, host);
  self->adapter.types = lend_incremental_descriptors(host);
  self->adapter.arena = &self->collector->arena;
  incremental_create(self->collector, memory, policy, &self->adapter.variables.roots, finalizing,
                     host);
  export_variables(host, self->collector);
}

static void *open_heap(gh_host *host) {
  incremental_plugin *self = host->reallocate(host, NULL, sizeof *self);
  if (!self)
    return NULL;
  self->collector = host->reallocate(host, NULL, sizeof *self->collector);
  if (!self->collector)
    return GH_FAULT(host, FAILED_START_LEAKS) ? NULL : host->reallocate(host, self, 0);
  create(self, host);
  return self;
}

static void shut_down(void *heap) {
  gh_host *host = collector_of(heap)->arena.host;
  incremental_shut_down(collector_of(heap));
  host->reallocate(host, collector_of(heap), 0);
  host->reallocate(host, heap, 0);
}

/* Operations. The edge of a weak reference has the index 0, and so is its one element. */

static void *held_by(void *heap, gh_slot slot) {
  return *adapter_root(heap, slot);
}

static void fail_unless(void *heap, bool had_room) {
  gh_host *host = collector_of(heap)->arena.host;
  if (!had_room)
    host->fail(host, GH_NO_ROOM);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  const descriptor *type = &((adapter *)heap)->types[kind];
  return adapter_adopt(heap, target, allocate_kind(collector_of(heap), type, kind, length),
                       identity);
}

static void load(void *heap, gh_slot target, gh_place place) {
  object *holder = held_by(heap, place.slot);
  *adapter_root(heap, target) =
      place.access == GH_KEY
          ? incremental_look_up(collector_of(heap), holder, held_by(heap, place.index))
          : incremental_read(collector_of(heap), holder, adapter_field(heap, place));
}

static void load_key(void *heap, gh_slot target, gh_slot holder, uint32_t number) {
  *adapter_root(heap, target) =
      incremental_key_at(collector_of(heap), held_by(heap, holder), number);
}

static void store(void *heap, gh_place place, gh_slot source) {
  object *holder = held_by(heap, place.slot);
  void *value = held_by(heap, source);
  if (place.access == GH_KEY)
    fail_unless(heap,
                incremental_put(collector_of(heap), holder, held_by(heap, place.index), value));
  else
    incremental_write(collector_of(heap), holder, adapter_field(heap, place), value);
}

static void store_in_bulk(void *heap, gh_place place, gh_slot source) {
  incremental_write_many(collector_of(heap), held_by(heap, place.slot), adapter_field(heap, place),
                         adapter_root(heap, source), 1);
}

static const gh_operation operations[] = {
    {"bulk", .store = store_in_bulk, .accesses = 1 << GH_FIELD}};

static void weaken(void *heap, gh_slot slot, uint32_t weakness) {
  incremental_set_weakness(collector_of(heap), held_by(heap, slot), weakness);
}

static void attach_finalizer(void *heap, gh_slot slot, gh_node identity) {
  (void)identity;
  fail_unless(heap, incremental_attach_finalizer(collector_of(heap), held_by(heap, slot)));
}

static void revive(void *heap, gh_slot target) {
  *adapter_root(heap, target) = collector_of(heap)->finalizers.running;
}

static void drain(void *heap) {
  incremental_drain(collector_of(heap));
}

static bool step(void *heap) {
  return incremental_step(collector_of(heap));
}

static void collect(void *heap) {
  incremental_collect(collector_of(heap));
}

/* Peeks */

static bool peek_entry(void *heap, gh_view holder, gh_view *key, gh_view *value) {
  (void)heap;
  const entry *last = (const entry *)key->handle;
  const entry *next = last ? last->next : tail_of((object *)holder.address)->entries;
  if (!next)
    return false;
  *key = (gh_view){(uintptr_t)next->key, (uintptr_t)next};
  *value = (gh_view){(uintptr_t)next->value};
  return true;
}

static gh_color peek_color(void *heap, gh_view seen) {
  static const gh_color colors[] = {[WHITE] = GH_WHITE, [GRAY] = GH_GRAY, [BLACK] = GH_BLACK};
  return colors[color_of(&collector_of(heap)->arena, (object *)seen.address)];
}

/* GH_MARKING promises the strong invariant, so only the spec can say that a snapshot is marking. */
static gh_phase peek_phase(void *heap) {
  const incremental *collector = collector_of(heap);
  if (collector->phase == SWEEPING)
    return GH_SWEEPING;
  return collector->phase == MARKING && collector->policy.barrier != SNAPSHOT ? GH_MARKING
                                                                              : GH_IDLE;
}

GH_PLUGIN = {
    ADAPTER_ROOTS_AND_PEEKS,
    .name = "incremental",
    .description = "mark-sweep in bounded steps, with three barriers, weakness and finalizers",
    .traits = GH_NON_MOVING | GH_EPHEMERONS | GH_FALLIBLE | GH_HEEDS_URGING |
              GH_FINALIZES_IN_REVERSE | GH_FINALIZES_AT_SHUTDOWN,
    .values_cleared = GH_CLEARED_FIRST,
    .keys_cleared = GH_CLEARED_LAST,
    .kinds = GH_LIST(incremental_kinds),
    .edges = GH_LIST(incremental_edges),
    .operations = GH_LIST(operations),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .object_bytes = incremental_object_bytes,
    .open = open_heap,
    .shutdown = shut_down,
    .allocate = allocate,
    .load = load,
    .load_key = load_key,
    .store = store,
    .weaken = weaken,
    .attach_finalizer = attach_finalizer,
    .revive = revive,
    .drain = drain,
    .step = step,
    .collect = collect,
    .peek_entry = peek_entry,
    .peek_color = peek_color,
    .peek_phase = peek_phase,
};
