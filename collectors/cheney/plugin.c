#include "cheney.h"

#include "../parts/adapter.h"
#include "ghost.h"

static const gh_setting settings[] = {WORDS_SETTING("how many words each of the two spaces has")};

static const char *const checkpoints[] = {
    [COPIED] = "copied", [ROOTED] = "rooted", [SCANNED] = "scanned", [FINISHED] = "finished"};

static const gh_fault faults[] = {
    [COPY_HAS_NO_START_BIT] = {"copy-has-no-start-bit",
                               "a copy is missing from the bitmap",
                               {"GcInv"}},
    [STALE_START_BITS] = {"stale-start-bits",
                          "from-space's first bit is not cleared",
                          {"MutatorInv"}},
    [LIMIT_IGNORES_HASH] = {"limit-ignores-hash",
                            "an object may overrun its space by a word",
                            {"MutatorInv", "Crash"}},
    [EXACT_FIT_REFUSED] = {"exact-fit-refused",
                           "the last word of a space is never used",
                           {"Allocate"}},
    [FIRST_OBJECT_IS_A_ROOT] = {"first-object-is-a-root",
                                "the object at the start of from-space is always copied",
                                {"Effective"}},
    OBJECT_MODEL_FAULTS("GcInv"),
    {"hash-not-copied", "a copy loses its hash", {"HashInv"}},
    {"last-word-not-copied", "the copy of a longer array is a word short", {"GcInv", "Padding"}},
    {"no-forwarding-pointer", "an original does not lead to its copy", {"GcInv"}},
    {"interior-offset-lost", "an interior pointer ends up at the header", {"GcInv"}},
    {"forwards-primitives",
     "a primitive that looks like a reference is forwarded",
     {"GcInv", "Crash"}},
    {"scan-stops-early", "the last copy is not scanned if it is small", {"GcInv"}},
    {"sparse-list-repeats",
     "a descriptor names a field twice, which is forwarded twice",
     {"PointerMaps"}},
    {"start-leaves-its-frame",
     "starting the collector does not restore the frame pointer",
     {"Initialize"}},
};

typedef struct cheney_plugin {
  adapter adapter;
  cheney collector;
} cheney_plugin;

static void *open_heap(gh_host *host) {
  cheney_plugin *self = host->reallocate(host, NULL, sizeof *self);
  size_t words = host->settings[0];
  cheney_memory memory = {.space_words = words};
  memory.heap = lend(host, "heap", 2 * words * sizeof(word));
  memory.bitmap = lend(host, "tags", CHENEY_BITMAP_WORDS(words) * sizeof(word));
  adapter_open(&self->adapter, host, &self->collector.arena);
  cheney_create(&self->collector, memory, &self->adapter.variables.roots, host);
  export_word(host, "space", &self->collector.space);
  export_word(host, "scan", &self->collector.queue.scan);
  export_word(host, "free", &self->collector.queue.free);
  return self;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  cheney_plugin *self = heap;
  dimensions shape = dimensions_of(length);
  object *fresh = cheney_allocate(&self->collector, &self->adapter.types[kind], shape.extents);
  return adapter_adopt(&self->adapter, target, fresh, identity);
}

static void collect(void *heap) {
  cheney_collect(&((cheney_plugin *)heap)->collector);
}

GH_PLUGIN = {
    ADAPTER_PLUGIN,
    .name = "cheney",
    .description = "two-space copying over a full object model",
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .open = open_heap,
    .allocate = allocate,
    .collect = collect,
};
