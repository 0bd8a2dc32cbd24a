#include "marksweep.h"

#include "../parts/adapter.h"
#include "../parts/exports.h"
#include "ghost.h"

enum { WORDS, MARK_STACK };

static const gh_setting settings[] = {
    [WORDS] = WORDS_SETTING("how many words the heap has"),
    [MARK_STACK] = MARK_STACK_SETTING,
};

static const char *const checkpoints[] = {[SHADED] = "shaded",
                                          [BLACKENED] = "blackened",
                                          [MARKED] = "marked",
                                          [KEPT] = "kept",
                                          [SWEPT] = "swept"};

static const gh_fault faults[] = {
    [FAILS_WITHOUT_COLLECTING] = {"fails-without-collecting",
                                  "a full heap is not collected",
                                  {"Allocate"}},
    OBJECT_MODEL_FAULTS("NoBlackToWhite"),
    {"interior-roots-ignored", "an interior pointer keeps nothing alive", {"GcInv"}},
    {"marks-through-data", "a word of data is taken for a pointer", {"Effective", "GcInv"}},
    {"whole-cache-taken-for-scrap",
     "a gap of just the size of a cache goes among the scraps",
     {"FreeSpace"}},
    {"overflow-forgotten", "an object that finds the stack full is dropped", {"GrayCovered"}},
    {"overflow-only-grows-up", "the range of overflow never extends downwards", {"GrayCovered"}},
    {"overflow-not-rescanned", "marking ends when the stack is empty", {"GcInv"}},
    {"mark-stack-overrun", "one object too many is pushed", {"Crash"}},
    {"sweep-keeps-black", "a survivor is not made white again", {"GcInv"}},
    {"sweep-keeps-dead-color", "a freed object stays in the colour table", {"GcInv"}},
    {"gap-starts-early", "a gap takes in the last word of the object before", {"GcInv"}},
    {"wilderness-never-regrows", "the gap above the last survivor is lost", {"Allocate"}},
    {"cache-survives-sweep", "the cache is kept although its words are freed again", {"FreeSpace"}},
    {"free-list-unordered", "each gap goes to the front of the list", {"FreeSpace"}},
    {"split-keeps-size", "an entry still covers what was cut from it", {"FreeSpace"}},
    {"split-leaves-crumb", "an entry too small for a cache stays on the list", {"FreeSpace"}},
    {"exact-fit-refused", "first fit passes over an entry of just the right size", {"Allocate"}},
    {"scraps-unused", "a gap too small for a cache is never used", {"Allocate"}},
    {"wilderness-overrun", "an object may reach a word past the end of the heap", {"Crash"}},
};

typedef struct marksweep_plugin {
  adapter adapter;
  marksweep collector;
} marksweep_plugin;

static void *open_heap(gh_host *host) {
  marksweep_plugin *self = host->reallocate(host, NULL, sizeof *self);
  marked_memory memory =
      lend_marked_memory(host, host->settings[WORDS], host->settings[MARK_STACK]);
  adapter_open(&self->adapter, host, &self->collector.arena);
  marksweep_create(&self->collector, memory, &self->adapter.variables.roots, host);
  export_gray_set(host, &self->collector.marker.gray);
  export_sweeper(host, &self->collector.sweeper);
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
