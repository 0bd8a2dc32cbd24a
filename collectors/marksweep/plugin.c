#include "marksweep.h"

#include "../parts/adapter.h"
#include "ghost.h"

enum { WORDS, MARK_STACK };

static const gh_setting settings[] = {
    [WORDS] = WORDS_SETTING("how many words the heap has"),
    [MARK_STACK] = {.name = "mark-stack",
                    .description = "how many objects the mark stack has room for",
                    .standard = 16,
                    .min = 1,
                    .search_max = 16,
                    .max = 4096},
};

static const char *const checkpoints[] = {[ROOTED] = "rooted",
                                          [SCANNED] = "scanned",
                                          [MARKED] = "marked",
                                          [KEPT] = "kept",
                                          [SWEPT] = "swept"};

static const gh_fault faults[] = {
    SHARED_FAULTS("NoBlackToWhite"),
    [INTERIOR_ROOTS_IGNORED] = {"interior-roots-ignored",
                                "an interior pointer keeps nothing alive",
                                {"GcInv"}},
    [OVERFLOW_FORGOTTEN] = {"overflow-forgotten",
                            "an object that finds the stack full is dropped",
                            {"GrayCovered"}},
    [OVERFLOW_ONLY_GROWS_UP] = {"overflow-only-grows-up",
                                "the range of overflow never extends downwards",
                                {"GrayCovered"}},
    [OVERFLOW_NOT_RESCANNED] = {"overflow-not-rescanned",
                                "marking ends when the stack is empty",
                                {"GcInv"}},
    [MARK_STACK_OVERRUN] = {"mark-stack-overrun", "one object too many is pushed", {"Crash"}},
    [SWEEP_KEEPS_BLACK] = {"sweep-keeps-black", "a survivor is not made white again", {"GcInv"}},
    [SWEEP_KEEPS_DEAD_COLOR] = {"sweep-keeps-dead-color",
                                "a freed object stays in the colour table",
                                {"GcInv"}},
    [GAP_STARTS_EARLY] = {"gap-starts-early",
                          "a gap takes in the last word of the object before",
                          {"GcInv"}},
    [WILDERNESS_NEVER_REGROWS] = {"wilderness-never-regrows",
                                  "the gap above the last survivor is lost",
                                  {"Allocate"}},
    [FAILS_WITHOUT_COLLECTING] = {"fails-without-collecting",
                                  "a full heap is not collected",
                                  {"Allocate"}},
    [CACHE_SURVIVES_SWEEP] = {"cache-survives-sweep",
                              "the cache is kept although its words are freed again",
                              {"FreeSpace"}},
    [FREE_LIST_UNORDERED] = {"free-list-unordered",
                             "each gap goes to the front of the list",
                             {"FreeSpace"}},
    [SPLIT_KEEPS_SIZE] = {"split-keeps-size",
                          "an entry still covers what was cut from it",
                          {"FreeSpace"}},
    [SPLIT_LEAVES_CRUMB] = {"split-leaves-crumb",
                            "an entry too small for a cache stays on the list",
                            {"FreeSpace"}},
    [EXACT_FIT_REFUSED] = {"exact-fit-refused",
                           "first fit passes over an entry of just the right size",
                           {"Allocate"}},
    [SCRAPS_UNUSED] = {"scraps-unused", "a gap too small for a cache is never used", {"Allocate"}},
    [WILDERNESS_OVERRUN] = {"wilderness-overrun",
                            "an object may reach a word past the end of the heap",
                            {"Crash"}},
};

typedef struct marksweep_plugin {
  adapter adapter;
  marksweep collector;
} marksweep_plugin;

static void export_variables(gh_host *host, const marksweep *collector) {
  export_word(host, "cache", &collector->free.cache.start);
  export_word(host, "cache_end", &collector->free.cache.end);
  export_word(host, "free_list", &collector->free.list.first);
  export_word(host, "scraps", &collector->free.scraps.first);
  export_word(host, "wilderness", &collector->free.wilderness.start);
  export_word(host, "wilderness_end", &collector->free.wilderness.end);
  export_word(host, "mark_depth", &collector->gray.depth);
  export_word(host, "overflow_start", &collector->gray.overflow_start);
  export_word(host, "overflow_end", &collector->gray.overflow_end);
  export_word(host, "swept_up_to", &collector->swept);
}

static void *open_heap(gh_host *host) {
  marksweep_plugin *self = host->reallocate(host, NULL, sizeof *self);
  marksweep_memory memory = {.heap_words = host->settings[WORDS],
                             .mark_stack_capacity = host->settings[MARK_STACK]};
  memory.heap = lend(host, "heap", memory.heap_words * sizeof(word));
  memory.colors = lend(host, "tags", MARKSWEEP_COLOR_WORDS(memory.heap_words) * sizeof(word));
  memory.mark_stack = lend(host, "mark_stack", memory.mark_stack_capacity * sizeof(object *));
  adapter_open(&self->adapter, host, &self->collector.arena);
  marksweep_create(&self->collector, memory, &self->adapter.variables.roots, host);
  export_variables(host, &self->collector);
  return self;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  marksweep_plugin *self = heap;
  dimensions shape = dimensions_of(length);
  object *fresh = marksweep_allocate(&self->collector, &self->adapter.types[kind], shape.extents);
  return adapter_adopt(&self->adapter, target, fresh, identity);
}

static void collect(void *heap) {
  marksweep_collect(&((marksweep_plugin *)heap)->collector);
}

GH_PLUGIN = {
    ADAPTER_PLUGIN,
    .name = "marksweep",
    .description = "mark-sweep with a free list, over a full object model",
    .traits = GH_NON_MOVING,
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .open = open_heap,
    .allocate = allocate,
    .collect = collect,
};
