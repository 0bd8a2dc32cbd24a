#include "plugin.h"

#include "../parts/exports.h"

#include <string.h>

enum { LONGEST = 1 << 20 };

static const gh_edge edges[] = {[METATABLE_EDGE] = {"metatable"},
                                [CLOSED_EDGE] = {"closed"},
                                [TARGET_EDGE] = {"target", .weak = true}};

/* In the order of object_kind. A trace's closure has two constants. */
static const gh_kind kinds[] = {
    {"array", .element = "p", .max_length = LONGEST},
    {"table", .edges = 1 << METATABLE_EDGE, .keyed = true},
    {"closure", .head = "pp", .element = "p", .max_length = LONGEST},
    {"upvalue", .edges = 1 << CLOSED_EDGE},
    {"string", .element = "w", .max_length = LONGEST},
    {"weak-box", .edges = 1 << TARGET_EDGE},
};

#define FRAMES(...) .frames = (const char *const[]){__VA_ARGS__, NULL}, .capacity = STACK_WORDS

/* In the order of root_set_name. A frame of `constants` is one pool. */
static const gh_root_set root_sets[] = {
    {"stack", FRAMES("p", "pp")}, {"frames", FRAMES("pw")},          {"globals", .layout = "pppp"},
    {"upvalues", FRAMES("p")},    {"constants", FRAMES("p", "ppp")}, {"interned", .layout = "pppp"},
};

static const gh_operation operations[] = {
    {"popping", .store = interpreter_store_popping, .accesses = 1 << GH_KEY},
    {"misuse", .act = interpreter_misuse},
};

enum { SLOT_COUNT, GENERATIONS, LIMIT, FLOOR, WORKLIST };

/* An object of two fields takes 48 bytes, and --live leaves room for twice as much garbage. */
static const gh_setting settings[] = {
    [SLOT_COUNT] = {"slots", "how many slots the table has", .standard = 48, .min = 1,
                    .search_max = 256, .max = 1 << 26, .per_live_object = 3},
    [GENERATIONS] = {"generations", "how many objects a slot holds before it is retired",
                     .standard = UINT32_MAX, .min = 1, .search_max = 1 << 16, .max = UINT32_MAX},
    [LIMIT] = {"limit", "how many bytes the objects may take", .standard = 2048, .min = 64,
               .search_max = 8192, .max = UINT32_MAX, .per_live_object = 144},
    [FLOOR] = {"floor", "the least threshold for a collection, in bytes", .standard = 512,
               .min = 16, .search_max = 4096, .max = UINT32_MAX},
    [WORKLIST] = {"worklist", "how many objects the marker's worklist has room for", .standard = 16,
                  .min = 1, .search_max = 16, .max = 4096},
};

static const char *const checkpoints[] = {
    [ROOTED] = "rooted", [SCANNED] = "scanned", [MARKED] = "marked", [SWEPT] = "swept"};

/* clang-format off */
#define ROOT_FAULT(set, name, what) \
  [SKIPS_ROOT_SET + (set)] = {"skips-" name, "marking passes over " what, {"GcInv"}}
#define EDGE_FAULT(kind, name, what) \
  [SKIPS_EDGE_KIND + (kind)] = {"skips-" name, "marking passes over " what, {"NoBlackToWhite"}}

static const gh_fault faults[] = {
    ROOT_FAULT(HOST_HANDLES, "host-handles", "the host's handles"),
    ROOT_FAULT(VALUE_STACK, "value-stack", "the value stack"),
    ROOT_FAULT(CALL_FRAMES, "frames", "the call frames"),
    ROOT_FAULT(GLOBAL_VARIABLES, "globals", "the globals"),
    ROOT_FAULT(OPEN_UPVALUES, "open-upvalues", "the open upvalues"),
    ROOT_FAULT(CONSTANT_POOLS, "constant-pools", "the constant pools"),
    ROOT_FAULT(INTERN_TABLE, "intern-table", "the intern table"),
    ROOT_FAULT(TEMPORARIES, "temporaries", "the temporary roots"),
    EDGE_FAULT(ARRAY_VALUES, "array-values", "an array's values"),
    EDGE_FAULT(TABLE_KEYS, "table-keys", "a table's keys"),
    EDGE_FAULT(TABLE_VALUES, "table-values", "a table's values"),
    EDGE_FAULT(METATABLE, "metatable", "a table's metatable"),
    EDGE_FAULT(CLOSURE_UPVALUES, "closure-upvalues", "a closure's upvalues"),
    EDGE_FAULT(CLOSURE_CONSTANTS, "closure-constants", "a closure's constants"),
    EDGE_FAULT(CLOSED_UPVALUE, "closed-upvalue", "the value of a closed upvalue"),
    [NEWBORN_UNROOTED] =
        {"newborn-unrooted", "a new object is in no root while it gets its block",
         {"MutatorInv", "Accounts"}},
    [OPERAND_UNROOTED] =
        {"operand-unrooted", "a value is in no root while its table grows", {"GcInv"}},
    [GENERATION_NOT_BUMPED] =
        {"generation-not-bumped", "a slot is reused in the same generation",
         {"Generations", "ObjInv", "GcInv"}},
    [GENERATION_WRAPS] =
        {"generation-wraps", "a slot starts again from zero, and is not retired",
         {"Generations", "ObjInv", "GcInv"}},
    [GENERATION_NOT_CHECKED] =
        {"generation-not-checked", "a stale handle is accepted",
         {"Errors", "Effective", "ObjInv", "GcInv"}},
    [INTEGER_TAKEN_FOR_HANDLE] =
        {"integer-taken-for-handle", "an integer keeps an object alive", {"Effective", "GcInv"}},
    [CURSOR_NEVER_GOES_BACK] =
        {"cursor-never-goes-back", "a slot that is freed is not found again",
         {"SlotTable", "Allocate"}},
    [SURVIVOR_STAYS_BLACK] =
        {"sweep-keeps-black", "a survivor is not made white again", {"GcInv"}},
    [BLOCK_NEVER_RELEASED] =
        {"block-never-released", "a block that is refunded keeps its room", {"Storage"}},
    [DEAD_SLOT_STAYS_CHARGED] =
        {"dead-slot-stays-charged", "only a dead object's block is refunded", {"Accounts"}},
    [OUTGROWN_BLOCK_STAYS_CHARGED] =
        {"outgrown-block-stays-charged", "a table pays for its old block too", {"Accounts"}},
    [FAILED_REQUEST_IS_CHARGED] =
        {"failed-request-is-charged", "bytes that were not found are paid for", {"Accounts"}},
    [COLLECTS_AT_LIMIT] =
        {"collects-at-limit", "the limit is mistaken for the threshold", {"Threshold"}},
    [FAILS_AT_THRESHOLD] =
        {"fails-at-threshold", "the threshold is mistaken for the limit", {"Allocate", "Errors"}},
    [LIMIT_IGNORED] =
        {"limit-ignored", "a request fails only when the storage is full", {"Limit"}},
    [FLOOR_IGNORED] =
        {"floor-ignored", "the threshold follows the live size down to zero", {"Threshold"}},
    [FAILED_GROWTH_FREES_BLOCK] =
        {"failed-growth-frees-block", "a table that cannot grow loses its old block",
         {"Accounts", "Errors"}},
    [FAILED_GROWTH_ADDS_ENTRY] =
        {"failed-growth-adds-entry", "a table that cannot grow gets the entry anyway",
         {"ObjInv", "StrayWrite"}},
    [FAILED_GROWTH_LEAVES_SCOPE] =
        {"failed-growth-leaves-scope", "an error leaves its temporary roots behind",
         {"MutatorInv"}},
    [FAILED_NEW_KEEPS_SLOT] =
        {"failed-new-keeps-slot", "an object that gets no block keeps its slot", {"MutatorInv"}},
    [FAILED_START_LEAKS] =
        {"failed-start-leaks", "a start that fails half-way gives nothing back", {"Shutdown"}},
    [SHUTDOWN_LEAKS] =
        {"shutdown-leaks", "the worklist is never given back", {"Shutdown"}},
    [DEEP_TRIM_SPLITS_AN_ENTRY] =
        {"deep-trim-splits-an-entry",
         "size bounds: a trimmed table has room for half an entry, and takes a whole one",
         {"Storage"}},
    [DEEP_RETRY_IS_UNROOTED] =
        {"deep-retry-is-unrooted",
         "out-of-memory path: a table that cannot double asks for less with its operands unrooted",
         {"GcInv"}},
    {"overflow-forgotten", "an object that finds the worklist full is dropped", {"GrayCovered"}},
};
/* clang-format on */

static void *allocate_memory(void *host, size_t bytes) {
  return ((gh_host *)host)->reallocate(host, NULL, bytes);
}

static void free_memory(void *host, void *memory) {
  ((gh_host *)host)->reallocate(host, memory, 0);
}

static slots_config config_for(gh_host *host) {
  slots_config config = {
      .allocator = {allocate_memory, free_memory, host},
      .slot_count = (uint32_t)host->settings[SLOT_COUNT],
      .generations = (uint32_t)host->settings[GENERATIONS],
      .limit = (uint32_t)host->settings[LIMIT],
      .floor = (uint32_t)host->settings[FLOOR],
      .worklist = (uint32_t)host->settings[WORKLIST],
      .root_words = {[HOST_HANDLES] = host->register_count, [TEMPORARIES] = OWN_TEMPORARIES}};
  for (size_t i = 0; i < TRACE_SET_COUNT; i++)
    config.root_words[VALUE_STACK + i] =
        root_sets[i].layout ? (uint32_t)strlen(root_sets[i].layout) : root_sets[i].capacity;
  return config;
}

static void export_range(gh_host *host, const char *name, const void *start, const void *end) {
  host->export_memory(host, name, start, (size_t)((const char *)end - (const char *)start));
}

#define EXPORT(name, variable) host->export_memory(host, name, &(variable), sizeof(variable))

static void export_heap(gh_host *host, const slots *heap) {
  const arena *blocks = &heap->storage.arena;
  const gray_set *worklist = &heap->worklist;
  export_range(host, "table", heap->table.start, heap->table.end);
  export_range(host, "storage", blocks->start, blocks->end);
  export_range(host, "bitmap", blocks->tags,
               blocks->tags + BITMAP_WORDS(blocks->end - blocks->start));
  export_range(host, "root_sets", heap->roots[0].start, heap->roots[ROOT_SET_COUNT - 1].end);
  export_range(host, "mark_stack", worklist->stack, worklist->stack + worklist->capacity);
  export_gray_set(host, worklist);
  EXPORT("free_list", heap->storage.free.list.first);
  EXPORT("scraps", heap->storage.free.scraps.first);
  EXPORT("cursor", heap->table.cursor);
  EXPORT("unused", heap->table.unused);
  EXPORT("generations", heap->table.generations);
  EXPORT("temporaries", heap->roots[TEMPORARIES].start);
  EXPORT("temporaries_top", heap->roots[TEMPORARIES].top);
  EXPORT("charged", heap->charged);
  EXPORT("threshold", heap->threshold);
  EXPORT("floor", heap->config.floor);
  EXPORT("limit", heap->config.limit);
}

static void *open_heap(gh_host *host) {
  slots *heap = slots_open(config_for(host), host);
  if (!heap)
    return NULL;
  slots_push(heap, HOST_HANDLES, host->register_count);
  for (root_set_name set = VALUE_STACK; set < TEMPORARIES; set++)
    if (root_sets[set - VALUE_STACK].layout)
      slots_push(heap, set, heap->config.root_words[set]);
  export_heap(host, heap);
  interpreter *self = host->reserve(host, sizeof *self);
  *self = (interpreter){heap, host};
  return self;
}

static void shut_down(void *heap) {
  slots_close(((interpreter *)heap)->heap);
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "slots",
    .description = "an interpreter's heap, with generation-checked handles and exact accounts",
    .depth = GH_DEPTH_GHOST,
    .traits = GH_NON_MOVING | GH_FALLIBLE | GH_HEEDS_URGING,
    .kinds = GH_LIST(kinds),
    .edges = GH_LIST(edges),
    .root_sets = GH_LIST(root_sets),
    .operations = GH_LIST(operations),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .own_kind_count = OBJECT_KIND_END - KIND_ARRAY,
    .own_root_set_count = TRACE_SET_COUNT,
    .open = open_heap,
    .shutdown = shut_down,
    .allocate = interpreter_allocate,
    .object_bytes = interpreter_object_bytes,
    .load = interpreter_load,
    .load_key = interpreter_load_key,
    .store = interpreter_store,
    .store_data = interpreter_store_data,
    .copy = interpreter_copy,
    .outside = interpreter_integer,
    .push = interpreter_push,
    .pop = interpreter_pop,
    .collect = interpreter_collect,
    .peek_root = interpreter_peek_root,
    .peek_field = interpreter_peek_field,
    .peek_entry = interpreter_peek_entry,
};
