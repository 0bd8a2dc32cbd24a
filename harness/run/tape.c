#include "tape.h"

#include "../system/linux.h"
#include "loans.h"

#include <string.h>

static tape *reel;
static gh_collector inner;
static gh_host outer; /* the services as they were */

tape *tape_create(size_t capacity) {
  tape *self = share_memory(sizeof *self + capacity * sizeof(tape_entry));
  self->capacity = capacity;
  return self;
}

void tape_free(tape *self) {
  unshare_memory(self, sizeof *self + self->capacity * sizeof(tape_entry));
}

static void append(tape_entry entry) {
  if (reel->count < reel->capacity)
    reel->entries[reel->count++] = entry;
}

static effects effects_since(effects start) {
  effects now = reel->total;
  return (effects){now.ended - start.ended,     now.which - start.which,
                   now.traced - start.traced,   now.finalized - start.finalized,
                   now.refused - start.refused, now.errors - start.errors};
}

static void note_end(gh_node identity) {
  reel->total.ended++;
  reel->total.which += (uint64_t)identity * identity * identity;
}

static void destroyed(gh_host *host, gh_node identity) {
  note_end(identity);
  outer.destroyed(host, identity);
}

static void release(gh_host *host, uintptr_t address) {
  note_end(0);
  outer.release(host, address);
}

static void begin_tracing(gh_host *host, uintptr_t start, uintptr_t end) {
  reel->total.traced++;
  outer.begin_tracing(host, start, end);
}

static void move(gh_host *host, uintptr_t from, uintptr_t to) {
  reel->total.traced++;
  outer.move(host, from, to);
}

static void end_tracing(gh_host *host) {
  reel->total.traced++;
  outer.end_tracing(host);
}

static bool refuses(gh_host *host) {
  bool refused = outer.refuses(host);
  reel->total.refused += refused;
  return refused;
}

static bool urges_collection(gh_host *host) {
  reel->urgings_asked++;
  return outer.urges_collection(host);
}

static void fail(gh_host *host, gh_error_kind kind) {
  reel->total.errors++;
  outer.fail(host, kind);
}

static void finalize(gh_host *host, gh_node identity) {
  reel->total.finalized++;
  append((tape_entry){FINALIZER_BEGINS, .identity = identity});
  outer.finalize(host, identity);
  append((tape_entry){FINALIZER_ENDS, .identity = identity});
}

static void tap_host(gh_host *host) {
  follow_loans(host, note_end);
  if (host->finalize == finalize)
    return;
  outer = *host;
  host->destroyed = destroyed;
  host->release = release;
  host->begin_tracing = begin_tracing;
  host->move = move;
  host->end_tracing = end_tracing;
  host->refuses = refuses;
  host->urges_collection = urges_collection;
  host->fail = fail;
  host->finalize = finalize;
}

static tape_entry enter(gh_op op, gh_node identity) {
  append((tape_entry){CALL, op, identity});
  return (tape_entry){RETURN, op, identity, .effects = reel->total};
}

static bool leave(tape_entry call, bool result) {
  call.result = result;
  call.effects = effects_since(call.effects);
  append(call);
  return result;
}

/* Makes a callback that returns nothing. The rest of the arguments are its gh_op. */
#define RELAY(callback, ...)                                                                       \
  do {                                                                                             \
    tape_entry call = enter((gh_op){__VA_ARGS__}, 0);                                              \
    callback;                                                                                      \
    leave(call, false);                                                                            \
  } while (0)

static void *open_heap(gh_host *host) {
  tap_host(host);
  tape_entry call = enter((gh_op){.code = GH_OP_OPEN}, 0);
  void *heap = inner.open(host);
  leave(call, heap);
  return heap;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  tape_entry call = enter((gh_op){GH_OP_NEW, target, .choice = kind, .number = length}, identity);
  return leave(call, inner.allocate(heap, target, kind, length, identity));
}

static bool step(void *heap) {
  tape_entry call = enter((gh_op){GH_OP_STEP, .number = 1}, 0);
  return leave(call, inner.step(heap));
}

static void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  tape_entry call = enter((gh_op){GH_OP_FINALIZE, .source = object}, identity);
  inner.attach_finalizer(heap, object, identity);
  leave(call, false);
}

static uintptr_t outside(void *heap, gh_slot target, uint32_t number) {
  tape_entry call = enter((gh_op){GH_OP_OUTSIDE, target, .number = number}, 0);
  call.word = inner.outside(heap, target, number);
  leave(call, false);
  return call.word;
}

static void load(void *heap, gh_slot target, gh_place place) {
  RELAY(inner.load(heap, target, place), GH_OP_LOAD, target, .place = place);
}

static void store(void *heap, gh_place place, gh_slot source) {
  RELAY(inner.store(heap, place, source), GH_OP_STORE, .source = source, .place = place);
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  RELAY(inner.copy(heap, target, source), GH_OP_COPY, target, source);
}

static void collect(void *heap) {
  RELAY(inner.collect(heap), .code = GH_OP_COLLECT);
}

static void store_data(void *heap, gh_place place, uint64_t word) {
  tape_entry call = enter((gh_op){GH_OP_DATA, .place = place, .number = word}, 0);
  call.word = word;
  inner.store_data(heap, place, word);
  leave(call, false);
}

static void push(void *heap, uint32_t set, uint32_t frame) {
  RELAY(inner.push(heap, set, frame), GH_OP_PUSH, .choice = set, .number = frame);
}

static void pop(void *heap, uint32_t set) {
  RELAY(inner.pop(heap, set), GH_OP_POP, .choice = set);
}

static void offset(void *heap, gh_slot target, gh_slot source, int64_t bytes) {
  RELAY(inner.offset(heap, target, source, bytes), GH_OP_OFFSET, target, source,
        .number = (uint64_t)bytes);
}

static void weaken(void *heap, gh_slot object, uint32_t weakness) {
  RELAY(inner.weaken(heap, object, weakness), GH_OP_WEAKEN, .source = object, .choice = weakness);
}

static void load_key(void *heap, gh_slot target, gh_slot holder, uint32_t number) {
  RELAY(inner.load_key(heap, target, holder, number), GH_OP_KEY, target, holder, .number = number);
}

static void revive(void *heap, gh_slot target) {
  RELAY(inner.revive(heap, target), GH_OP_FINALIZE_REVIVE, target);
}

static void drain(void *heap) {
  RELAY(inner.drain(heap), .code = GH_OP_DRAIN);
}

static void shutdown(void *heap) {
  RELAY(inner.shutdown(heap), .code = GH_OP_SHUTDOWN);
}

static void set_hazard(void *heap, uint32_t hazard, bool enters) {
  RELAY(inner.set_hazard(heap, hazard, enters), enters ? GH_OP_ENTER : GH_OP_LEAVE,
        .choice = hazard);
}

static void poll(void *heap, uint32_t safepoint) {
  RELAY(inner.poll(heap, safepoint), GH_OP_SAFEPOINT, .choice = safepoint);
}

static void compact(void *heap) {
  RELAY(inner.compact(heap), .code = GH_OP_COMPACT);
}

static void request_compaction(void *heap) {
  RELAY(inner.request_compaction(heap), .code = GH_OP_REQUEST);
}

static void set_pinned(void *heap, gh_slot object, bool pinned) {
  RELAY(inner.set_pinned(heap, object, pinned), pinned ? GH_OP_PIN : GH_OP_UNPIN, .source = object);
}

static void protect(void *heap, gh_slot handle, gh_slot object) {
  RELAY(inner.protect(heap, handle, object), GH_OP_PROTECT, handle, object);
}

static void unprotect(void *heap, gh_slot handle) {
  RELAY(inner.unprotect(heap, handle), GH_OP_UNPROTECT, handle);
}

static void act(uint32_t which, void *heap) {
  RELAY(inner.operations.items[which].act(heap), GH_OP_ACT, .choice = which);
}

static void store_via(uint32_t which, void *heap, gh_place place, gh_slot source) {
  RELAY(inner.operations.items[which].store(heap, place, source), GH_OP_VIA, .source = source,
        .place = place, .choice = which);
}

/* An operation's callback is not told which it is, so each needs a wrapper of its own. */
#define EIGHT(each, n)                                                                             \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define EVERY_OPERATION(each) EIGHT(each, 00) EIGHT(each, 01) EIGHT(each, 02) EIGHT(each, 03)
#define DEFINE_WRAPPERS(octal)                                                                     \
  static void act_##octal(void *heap) {                                                            \
    act(octal, heap);                                                                              \
  }                                                                                                \
  static void store_##octal(void *heap, gh_place place, gh_slot source) {                          \
    store_via(octal, heap, place, source);                                                         \
  }
#define NAME_WRAPPERS(octal) {.act = act_##octal, .store = store_##octal},

EVERY_OPERATION(DEFINE_WRAPPERS)
static const gh_operation wrappers[] = {EVERY_OPERATION(NAME_WRAPPERS)};
_Static_assert(GH_COUNT_OF(wrappers) == GH_MAX_DECLARED, "each operation has its wrappers");

static void note_meddling(const char *peek, effects start) {
  if (reel->meddler[0] || memcmp(&start, &reel->total, sizeof start) == 0)
    return;
  snprintf(reel->meddler, sizeof reel->meddler, "%s", peek);
  reel->meddling = effects_since(start);
}

#define WATCH_PEEK(type, peek, ...)                                                                \
  effects start = reel->total;                                                                     \
  type seen = inner.peek(__VA_ARGS__);                                                             \
  note_meddling(#peek, start);                                                                     \
  return seen

static gh_view peek_root(void *heap, gh_slot slot) {
  WATCH_PEEK(gh_view, peek_root, heap, slot);
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  WATCH_PEEK(gh_view, peek_field, heap, object, access, index);
}

static gh_node peek_identity(void *heap, gh_view object) {
  WATCH_PEEK(gh_node, peek_identity, heap, object);
}

static bool peek_entry(void *heap, gh_view object, gh_view *key, gh_view *value) {
  WATCH_PEEK(bool, peek_entry, heap, object, key, value);
}

static gh_color peek_color(void *heap, gh_view object) {
  WATCH_PEEK(gh_color, peek_color, heap, object);
}

static gh_phase peek_phase(void *heap) {
  WATCH_PEEK(gh_phase, peek_phase, heap);
}

static void end_peeks(void *heap) {
  effects start = reel->total;
  inner.end_peeks(heap);
  note_meddling("end_peeks", start);
}

static void wrap_operations(gh_collector *table) {
  static gh_operation operations[GH_MAX_DECLARED];
  for (size_t i = 0; i < table->operations.count; i++) {
    operations[i] = table->operations.items[i];
    operations[i].act = operations[i].act ? wrappers[i].act : NULL;
    operations[i].store = operations[i].store ? wrappers[i].store : NULL;
  }
  table->operations.items = operations;
}

_Static_assert(sizeof(gh_collector) == offsetof(gh_collector, prepare) + sizeof inner.prepare,
               "a new callback must be wrapped below, and written by report/standalone_steps.c");

#define WRAP(callback) table->callback = table->callback ? (callback) : NULL

void start_tape(tape *self, gh_collector *table) {
  *self = (tape){&inner, .capacity = self->capacity};
  reel = self;
  inner = *table;
  wrap_operations(table);
  table->open = open_heap;
  WRAP(allocate), WRAP(load), WRAP(store), WRAP(copy), WRAP(collect), WRAP(step);
  WRAP(store_data), WRAP(push), WRAP(pop), WRAP(offset), WRAP(outside);
  WRAP(weaken), WRAP(load_key), WRAP(attach_finalizer), WRAP(revive), WRAP(drain), WRAP(shutdown);
  WRAP(set_hazard), WRAP(poll), WRAP(compact), WRAP(request_compaction), WRAP(set_pinned);
  WRAP(protect), WRAP(unprotect);
  WRAP(peek_root), WRAP(peek_field), WRAP(peek_identity), WRAP(peek_entry), WRAP(peek_color);
  WRAP(peek_phase), WRAP(end_peeks);
}
