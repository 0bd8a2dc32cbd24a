/* The program that a trace plays on the compactor. Its registers are the variables. */
#include "compactor.h"

#include "../parts/exports.h"
#include "ghost.h"
#include "plugin_faults.h"
#include "table.h"

enum { HANDLE_COUNT = 4, REGISTRY_CAPACITY = 16, MARK_STACK_CAPACITY = 4 };
enum { LONGEST = MOST_FIELD_BYTES / sizeof(void *), CHUNK_WORDS = CHUNK_BYTES / sizeof(void *) };

static const gh_kind kinds[] = {
    [VECTOR] = {"vector", .element = "p", .max_length = LONGEST},
    [WORDS] = {"words", .element = "w", .max_length = LONGEST},
    [NODE] = {"node", .head = "w", .edges = (1 << EDGE_KIND_COUNT) - 1},
    [TABLE] = {"table", .keyed = true},
    [WEAK_TABLE] = {"weak-table", .keyed = true, .weakness = GH_WEAK_KEYS},
};

static const gh_edge edges[] = {
    [OPTIONAL] = {"optional"},
    [REQUIRED] = {"required", .required = true},
    [WEAK] = {"weak", .weak = true},
    [TAGGED] = {"tagged", .max_offset = 7},
    [INTERIOR] = {"interior", .max_offset = MOST_FIELD_BYTES},
};

static const gh_root_set root_sets[] = {{"handles", "pppp", .counted = true}};

static const char *const hazards[] = {[CONSERVATIVE_SCAN] = "conservative-scan",
                                      [NATIVE_CALLBACK] = "native-callback",
                                      [RUNNING_THREAD] = "running-thread",
                                      [PARKED_THREAD] = "parked-thread"};

enum { BETWEEN_STATEMENTS, INSIDE_EXPRESSION, OUT_OF_WORK };

static const gh_safepoint safepoints[] = {
    [BETWEEN_STATEMENTS] = {"between-statements", .may_move = true},
    [INSIDE_EXPRESSION] = {"inside-expression"},
    [OUT_OF_WORK] = {"out-of-work", .may_move = true},
};

enum { HEAP_WORDS, RECORDS, THRESHOLD };

static const gh_setting settings[] = {
    [HEAP_WORDS] = {.name = "words",
                    .description = "how many words the heap has, in whole chunks of 32",
                    .standard = 512,
                    .min = CHUNK_WORDS,
                    .search_max = 512,
                    .max = 1 << 28,
                    .per_live_object = 12},
    [RECORDS] = {.name = "records",
                 .description = "how many moves a plan has room for",
                 .standard = 64,
                 .min = 1,
                 .search_max = 64,
                 .max = 1 << 25,
                 .per_live_object = 1},
    [THRESHOLD] = {.name = "threshold",
                   .description = "the reclaimable bytes at which compaction is automatic",
                   .standard = STANDARD_THRESHOLD,
                   .min = 1,
                   .search_max = 8 * (uint64_t)CHUNK_BYTES,
                   .max = UINT32_MAX},
};

static const char *const checkpoints[] = {
    [AT_MARKED] = "marked",       [AT_CLEARED] = "cleared",       [AT_COLLECTED] = "collected",
    [AT_PLANNING] = "planning",   [AT_PLANNED] = "planned",       [AT_COPIED] = "copied",
    [AT_REWRITTEN] = "rewritten", [AT_COMMITTING] = "committing", [AT_CONCLUDED] = "concluded"};

static void finalize(void *program, void *target) {
  gh_host *host = program;
  host->finalize(host, cell_of(target)->identity);
}

static compactor_setup lend_setup(gh_host *host) {
  compactor_setup given = {.chunk_count = host->settings[HEAP_WORDS] / CHUNK_WORDS,
                           .mark_stack_capacity = MARK_STACK_CAPACITY,
                           .plan_capacity = host->settings[RECORDS],
                           .finalizing = {NULL, REGISTRY_CAPACITY, finalize, host},
                           .variable_count = host->register_count,
                           .handle_count = HANDLE_COUNT,
                           .threshold = host->settings[THRESHOLD]};
  given.memory = lend(host, "heap", given.chunk_count * CHUNK_BYTES);
  given.chunks = lend(host, "chunks", given.chunk_count * sizeof(chunk_info));
  given.mark_stack = lend(host, "mark_stack", MARK_STACK_CAPACITY * sizeof(uintptr_t));
  given.plan = lend(host, "plan", given.plan_capacity * sizeof(forwarding_record));
  given.finalizing.registry = lend(host, "registry", REGISTRY_CAPACITY * sizeof(finalization));
  given.variables = lend(host, "variables", given.variable_count * sizeof(void *));
  given.handles = lend(host, "handles", HANDLE_COUNT * sizeof(handle));
  return given;
}

#define EXPORT(name, member) host->export_memory(host, name, &self->member, sizeof self->member)

static void *open_heap(gh_host *host) {
  compactor *self = host->reserve(host, sizeof *self);
  compactor_create(self, lend_setup(host), host);
  export_gray_set(host, &self->gray);
  EXPORT("first_handle", given.handles);
  EXPORT("threshold", given.threshold);
  EXPORT("classes", heap.classes);
  EXPORT("backing_bytes", heap.backing_bytes);
  EXPORT("live_objects", live_objects);
  EXPORT("live_bytes", live_bytes);
  EXPORT("pressure", pressure);
  EXPORT("phase", phase);
  EXPORT("swept", swept);
  EXPORT("registered", finalizers.count);
  EXPORT("is_requested", is_requested);
  EXPORT("planned", planned);
  EXPORT("attempts", attempts);
  EXPORT("latest_result", latest.result);
  EXPORT("latest_objects", latest.objects);
  EXPORT("latest_bytes", latest.bytes);
  return self;
}

static handle *handle_at(compactor *self, gh_slot slot) {
  return &self->given.handles[slot - self->given.variable_count];
}

static void **root(compactor *self, gh_slot slot) {
  return slot < self->given.variable_count ? &self->given.variables[slot]
                                           : &handle_at(self, slot)->content;
}

static cell *object_in(compactor *self, gh_slot slot) {
  return cell_of(*root(self, slot));
}

static void **field(cell *holder, gh_access access, uint32_t index) {
  return &holder->fields[access == GH_EDGE ? FIRST_EDGE + index : index];
}

static void report_if_full(compactor *self, bool had_room) {
  if (!had_room)
    self->heap.host->fail(self->heap.host, GH_NO_ROOM);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  cell *fresh = compactor_allocate(heap, kind, length);
  if (!fresh)
    return false;
  fresh->identity = identity;
  *root(heap, target) = fresh->fields;
  return true;
}

static void load(void *heap, gh_slot target, gh_place place) {
  cell *holder = object_in(heap, place.slot);
  *root(heap, target) = place.access == GH_KEY ? table_get(holder, *root(heap, place.index))
                                               : *field(holder, place.access, place.index);
}

static void store(void *heap, gh_place place, gh_slot source) {
  cell *holder = object_in(heap, place.slot);
  if (place.access == GH_KEY)
    report_if_full(heap, table_set(holder, *root(heap, place.index), *root(heap, source)));
  else
    *field(holder, place.access, place.index) = *root(heap, source);
}

static void store_data(void *heap, gh_place place, uint64_t word) {
  object_in(heap, place.slot)->fields[place.index] = (void *)word;
}

static void offset(void *heap, gh_slot target, gh_slot source, int64_t bytes) {
  *root(heap, target) = (char *)*root(heap, source) + bytes;
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  *root(heap, target) = *root(heap, source);
}

/* These lie as close to the heap as they can, by turns below it and above it. */
static uintptr_t outside(void *heap, gh_slot target, uint32_t number) {
  const chunk_heap *inside = &((compactor *)heap)->heap;
  uintptr_t pointer = number % 2 == 0 ? (uintptr_t)inside->start - number / 2
                                      : (uintptr_t)inside->end + 1 + number / 2;
  *root(heap, target) = (void *)pointer;
  return pointer;
}

static uint64_t object_bytes(uint32_t kind, uint32_t length) {
  return field_bytes(kind, length);
}

/* The program is at a safe point when it asks for a collection. */
static void collect(void *heap) {
  compactor_collect(heap);
  compactor_poll(heap, true);
}

static bool step(void *heap) {
  return compactor_step(heap);
}

static void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  (void)identity;
  report_if_full(heap, compactor_register(heap, *root(heap, object)));
}

static void revive(void *heap, gh_slot target) {
  *root(heap, target) = ((compactor *)heap)->finalizers.running;
}

static void drain(void *heap) {
  compactor_drain(heap);
}

static void set_hazard(void *heap, uint32_t which, bool enters) {
  compactor *self = heap;
  if (FAULT("entering-hazard-compacts") && enters)
    compactor_compact(self);
  (enters ? compactor_enter : compactor_leave)(self, which);
  if (FAULT("leaving-hazard-compacts") && !enters)
    compactor_compact(self);
}

/* A program with nothing to do helps a collection on, or else has a whole one. */
static void poll(void *heap, uint32_t safepoint) {
  compactor *self = heap;
  if (safepoint != OUT_OF_WORK)
    compactor_poll(self, safepoints[safepoint].may_move);
  else if (self->phase != IDLE)
    compactor_step(self);
  else
    collect(self);
}

static void compact(void *heap) {
  compactor_compact(heap);
}

static void request_compaction(void *heap) {
  compactor_request(heap);
}

static void set_pinned(void *heap, gh_slot object, bool pinned) {
  compactor *self = heap;
  if (pinned || !FAULT("pin-is-for-good"))
    object_in(self, object)->is_pinned = pinned;
}

static void protect(void *heap, gh_slot slot, gh_slot object) {
  compactor_protect(heap, handle_at(heap, slot), *root(heap, object));
}

static void unprotect(void *heap, gh_slot slot) {
  compactor_unprotect(handle_at(heap, slot));
}

static gh_view view_of(const void *pointer) {
  return (gh_view){.address = (uintptr_t)pointer};
}

static cell *seen(gh_view object) {
  return cell_of((void *)object.address);
}

static gh_view peek_root(void *heap, gh_slot slot) {
  return view_of(*root(heap, slot));
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap;
  return view_of(*field(seen(object), access, index));
}

/* A key's handle says where the next entry is. The value is looked up, as the program would. */
static bool peek_entry(void *heap, gh_view object, gh_view *key, gh_view *value) {
  (void)heap;
  cell *table = seen(object);
  if (key->handle >= table->length)
    return false;
  *key = (gh_view){(uintptr_t)table->fields[key->handle], key->handle + 2};
  *value = view_of(table_get(table, (void *)key->address));
  return true;
}

static gh_node peek_identity(void *heap, gh_view object) {
  (void)heap;
  return seen(object)->identity;
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "compactor",
    .description = "size classes, mark-sweep, and compaction by plan, copy, rewrite and commit",
    .depth = GH_DEPTH_GHOST,
    .traits = GH_FALLIBLE | GH_HEEDS_URGING,
    .kinds = GH_LIST(kinds),
    .edges = GH_LIST(edges),
    .root_sets = GH_LIST(root_sets),
    .settings = GH_LIST(settings),
    .faults = GH_LIST(faults),
    .checkpoints = GH_LIST(checkpoints),
    .hazards = GH_LIST(hazards),
    .safepoints = GH_LIST(safepoints),
    .own_kind_count = CELL_KIND_COUNT,
    .own_edge_count = EDGE_KIND_COUNT,
    .own_root_set_count = ROOT_KIND_COUNT - 1, /* all but the variables */
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .store_data = store_data,
    .copy = copy,
    .offset = offset,
    .outside = outside,
    .object_bytes = object_bytes,
    .collect = collect,
    .step = step,
    .attach_finalizer = attach_finalizer,
    .revive = revive,
    .drain = drain,
    .set_hazard = set_hazard,
    .poll = poll,
    .compact = compact,
    .request_compaction = request_compaction,
    .set_pinned = set_pinned,
    .protect = protect,
    .unprotect = unprotect,
    .peek_root = peek_root,
    .peek_field = peek_field,
    .peek_entry = peek_entry,
    .peek_identity = peek_identity,
};
