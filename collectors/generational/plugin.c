#include "generational.h"

#include "../parts/adapter.h"
#include "../parts/exports.h"
#include "ghost.h"

#include <string.h>

#define FAULT(name) GH_FAULT(self->collector.arena.host, name)

enum { WORDS, NURSERY, PROMOTION_AGE, LARGE, REMEMBERED, MARK_STACK };

/* After the description come the standard value, the least, the most searched and the most. */
static const gh_setting settings[] = {
    [WORDS] = WORDS_SETTING("how many words the old space has"),
    [NURSERY] = {"nursery", "how many words each of the nursery's two spaces has", 64, 8, 192,
                 1 << 28, .per_live_object = 16},
    [PROMOTION_AGE] = {"promotion-age", "which minor collection promotes an object", 2, 1, 4, 255},
    [LARGE] = {"large", "how many words an object has that is born old", 24, 4, 96, 1 << 28},
    [REMEMBERED] = {"remembered", "how many objects the remembered set can list", 16, 1, 16, 4096},
    [MARK_STACK] = MARK_STACK_SETTING,
};

static const char *const checkpoints[] = {
    [COPIED] = "copied",       [ROOTED] = "rooted", [SCANNED] = "scanned",
    [EVACUATED] = "evacuated", [SHADED] = "shaded", [BLACKENED] = "blackened",
    [MARKED] = "marked",       [SWEPT] = "swept"};

static const gh_fault faults[] = {
    [NO_WRITE_BARRIER] = {"no-write-barrier", "a store remembers nothing", {"OldToYoung"}},
    [BULK_COPY_HAS_NO_BARRIER] = {"bulk-copy-has-no-barrier",
                                  "a bulk copy remembers nothing",
                                  {"OldToYoung"}},
    [BORN_OLD_NOT_REMEMBERED] = {"born-old-not-remembered",
                                 "plain stores fill in a new object although it is old",
                                 {"OldToYoung"}},
    [PROMOTION_NOT_REMEMBERED] = {"promotion-not-remembered",
                                  "an empty set stays so, although promotion makes an edge",
                                  {"OldToYoung"}},
    [HOLDER_REMEMBERED_ONCE] = {"holder-remembered-once",
                                "a holder is forgotten although its target stays young",
                                {"OldToYoung"}},
    [MAJOR_FORGETS_HOLDERS] = {"major-forgets-holders",
                               "marking does not build the remembered set again",
                               {"OldToYoung"}},
    [MAJOR_KEEPS_DEAD_HOLDERS] = {"major-keeps-dead-holders",
                                  "an object stays remembered when it is swept",
                                  {"RememberedSet"}},
    [SURVIVOR_DOES_NOT_AGE] = {"survivor-does-not-age", "a copy is as old as before", {"Ages"}},
    [NEWBORN_INHERITS_AGE] = {"newborn-inherits-age",
                              "a new object has the age of the last one in its place",
                              {"Ages"}},
    [PROMOTED_NOT_SCANNED] = {"promoted-not-scanned",
                              "a promoted object keeps pointing into from-space",
                              {"GcInv"}},
    [QUEUE_NOT_REVISITED] = {"queue-not-revisited",
                             "a copy that only an old object leads to is not scanned",
                             {"GcInv"}},
    [LAST_WORD_NOT_CONDEMNED] = {"last-word-not-condemned",
                                 "a pointer to the end of the last young object is not forwarded",
                                 {"GcInv"}},
    [STALLED_TAKEN_FOR_OLD] = {"stalled-taken-for-old",
                               "an edge to an object whose promotion failed is not remembered",
                               {"OldToYoung"}},
    [STALLED_KEEPS_AGEING] = {"stalled-keeps-ageing",
                              "an object whose promotion fails again outgrows the greatest age",
                              {"Ages"}},
    [FAILS_WITHOUT_MAJOR] = {"fails-without-major",
                             "a full old space is not collected",
                             {"Allocate"}},
    [GAPS_NOT_GATHERED] = {"gaps-not-gathered",
                           "room that a failed promotion passed over is lost",
                           {"Allocate"}},
    [LARGE_BORN_YOUNG] = {"large-born-young",
                          "the least of large objects goes in the nursery",
                          {"Spaces"}},
    [NURSERY_REFUSES_EXACT_FIT] = {"nursery-refuses-exact-fit",
                                   "the nursery's last word is never used",
                                   {"Spaces", "Allocate"}},
    [MINOR_CONDEMNS_OLD_SPACE] = {"minor-condemns-old-space",
                                  "a minor collection announces that it traces the old space too",
                                  {"GcInv"}},
    [FIRST_OBJECT_IS_A_ROOT] = {"first-object-is-a-root",
                                "the object at the start of the nursery is always copied",
                                {"Effective", "GcInv"}},
    [SCANNED_HOLDER_STAYS_BLACK] = {"scanned-holder-stays-black",
                                    "a minor collection leaves the old objects that it scans black",
                                    {"GcInv"}},
    [NEWBORN_NOT_ROOTED] =
        {"newborn-not-rooted",
         "the object that fills the nursery is in no root when that is collected",
         {"MutatorInv", "ObjInv"}},
    [FRAME_NOT_LINKED] = {"frame-not-linked",
                          "the allocating function's frame is no root during the allocation",
                          {"GcInv"}},
    [DEEP_ROUND_TAKEN_FOR_TOTAL] =
        {"deep-round-taken-for-total",
         "mark stack: scanning ends when a round does just as much work as the one before",
         {"GcInv"}},
    {"full-set-drops-holder", "a holder that finds the list full is dropped", {"RememberedSet"}},
    {"drained-holder-keeps-bit", "a holder that leaves the list keeps its bit", {"RememberedSet"}},
    {"overflow-only-grows-up",
     "a range of overflow never extends downwards",
     {"RememberedSet", "GrayCovered"}},
};

typedef struct generational_plugin {
  adapter adapter;
  generational collector;
  object *newest; /* from its allocation until the next, or until a collection */
} generational_plugin;

static generational_memory lend_memory(gh_host *host) {
  size_t old_words = host->settings[WORDS];
  generational_memory memory = {.nursery_words = host->settings[NURSERY],
                                .remembered_capacity = host->settings[REMEMBERED]};
  size_t young_words = 2 * memory.nursery_words;
  memory.whole = lend_marked_memory(host, old_words + young_words, host->settings[MARK_STACK]);
  memory.ages = lend(host, "ages", young_words);
  memory.remembered_bitmap =
      lend(host, "members", REMEMBERED_BITMAP_WORDS(old_words) * sizeof(word));
  memory.remembered_list = lend(host, "list", memory.remembered_capacity * sizeof(uintptr_t));
  return memory;
}

static void export_state(gh_host *host, const generational *collector) {
  export_word(host, "promotion_age", &host->settings[PROMOTION_AGE]);
  export_word(host, "large_words", &host->settings[LARGE]);
  export_word(host, "space", &collector->young.space);
  export_word(host, "scan", &collector->young.queue.scan);
  export_word(host, "free", &collector->young.queue.free);
  export_word(host, "condemned", &collector->young.condemned.start);
  export_word(host, "condemned_end", &collector->young.condemned.end);
  export_word(host, "list_depth", &collector->remembered.list.depth);
  export_word(host, "spill_start", &collector->remembered.list.overflow_start);
  export_word(host, "spill_end", &collector->remembered.list.overflow_end);
  export_gray_set(host, &collector->marker.gray);
  export_sweeper(host, &collector->sweeper);
}

static void *open_heap(gh_host *host) {
  generational_plugin *self = host->reallocate(host, NULL, sizeof *self);
  if (!self)
    return NULL;
  generational_memory memory = lend_memory(host);
  generational_policy policy = {host->settings[PROMOTION_AGE], host->settings[LARGE]};
  self->newest = NULL;
  adapter_open(&self->adapter, host, &self->collector.arena);
  generational_create(&self->collector, memory, policy, &self->adapter.variables.roots, host);
  export_state(host, &self->collector);
  return self;
}

static void shut_down(void *heap) {
  gh_host *host = ((generational_plugin *)heap)->collector.arena.host;
  host->reallocate(host, heap, 0);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  generational_plugin *self = heap;
  dimensions shape = dimensions_of(length);
  frame *top = self->adapter.variables.roots.top_frame;
  if (FAULT(FRAME_NOT_LINKED) && top)
    self->adapter.variables.roots.top_frame = top->caller;
  self->newest = generational_allocate(&self->collector, &self->adapter.types[kind], shape.extents);
  self->adapter.variables.roots.top_frame = top;
  return adapter_adopt(&self->adapter, target, self->newest, identity);
}

static bool step(void *heap) {
  generational_plugin *self = heap;
  generational_collect(&self->collector);
  self->newest = NULL;
  return true;
}

static void collect(void *heap) {
  generational_plugin *self = heap;
  generational_collect_major(&self->collector);
  self->newest = NULL;
}

static void store(void *heap, gh_place place, gh_slot source) {
  generational_plugin *self = heap;
  generational_store(&self->collector, *adapter_root(heap, place.slot), adapter_field(heap, place),
                     *adapter_root(heap, source));
}

/* A trace changes one field at a time, so the rest of the run is copied as it was. */
static void store_in_bulk(void *heap, gh_place place, gh_slot source) {
  enum { LONGEST_RUN = 8 };
  generational_plugin *self = heap;
  size_t last = place.index % LONGEST_RUN;
  void **run = adapter_field(heap, place) - last;
  void *buffer[LONGEST_RUN];
  memcpy(buffer, run, last * sizeof *run);
  buffer[last] = *adapter_root(heap, source);
  generational_copy(&self->collector, *adapter_root(heap, place.slot), run, buffer, last + 1);
}

/* As a compiler would, this leaves out the barrier where it knows the holder to be new. */
static void store_as_initializer(void *heap, gh_place place, gh_slot source) {
  const generational_plugin *self = heap;
  (*adapter_root(heap, place.slot) == self->newest ? adapter_store : store)(heap, place, source);
}

static const gh_operation operations[] = {
    {"bulk-copy", .store = store_in_bulk, .accesses = 1 << GH_FIELD},
    {"initializer", .store = store_as_initializer, .accesses = 1 << GH_FIELD},
};

GH_PLUGIN = {
    ADAPTER_ROOTS_AND_PEEKS,
    .name = "generational",
    .description = "a copying nursery with ageing, over a mark-sweep old space",
    .traits = GH_FALLIBLE | GH_HEEDS_URGING,
    .kinds = GH_LIST(kinds),
    .operations = GH_LIST(operations),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .open = open_heap,
    .shutdown = shut_down,
    .allocate = allocate,
    .load = adapter_load,
    .store = store,
    .step = step,
    .collect = collect,
    .object_bytes = kind_object_bytes,
};
