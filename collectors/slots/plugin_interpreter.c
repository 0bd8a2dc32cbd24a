#include "plugin.h"

#include <string.h>

/* The root sets lie one after another, in the order in which the model numbers their slots. */
static value *root_at(const interpreter *self, gh_slot root) {
  return &self->heap->roots[HOST_HANDLES].start[root];
}

static void report(const interpreter *self, slots_status status) {
  if (status != SLOTS_OK)
    self->host->fail(self->host, status == SLOTS_NO_ROOM ? GH_NO_ROOM : GH_RUNTIME_ERROR);
}

/* An object's address is that of its slot, and a stale handle is nil. This does not ask the heap,
 * whose own check of a handle is under test. */
static gh_view view_of(const slots *heap, value item) {
  if (!is_handle(item))
    return (gh_view){.address = item.bits};
  const slot *target = &heap->table.start[index_in(item)];
  return (gh_view){.address = target->generation == generation_in(item) ? (uintptr_t)target : 0};
}

static bool has_gone_stale(const slots *heap, value item) {
  return is_handle(item) && view_of(heap, item).address == 0;
}

static shape shape_of(uint32_t kind, uint32_t length) {
  const gh_kind *declared = &gh_plugin.kinds.items[kind];
  size_t head = declared->head ? strlen(declared->head) : 0;
  return (shape){KIND_ARRAY + kind, (uint16_t)(head + (declared->edges != 0)), length};
}

/* A kind has either numbered fields or one edge. */
static uint32_t field_of(gh_access access, uint32_t index) {
  return access == GH_EDGE ? 0 : index;
}

uint64_t interpreter_object_bytes(uint32_t kind, uint32_t length) {
  size_t values = (size_t)shape_of(kind, length).head + length;
  return sizeof(slot) + (values > 0 ? block_bytes(values) : 0);
}

bool interpreter_allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length,
                          gh_node identity) {
  interpreter *self = heap;
  (void)identity;
  if (slots_new(self->heap, shape_of(kind, length), root_at(self, target)) != SLOTS_OK)
    return false;
  if (!has_gone_stale(self->heap, self->forgotten))
    self->forgotten = *root_at(self, target);
  return true;
}

void interpreter_load(void *heap, gh_slot target, gh_place place) {
  interpreter *self = heap;
  value holder = *root_at(self, place.slot);
  value *result = root_at(self, target);
  slots_status status =
      place.access == GH_KEY
          ? slots_look_up(self->heap, holder, *root_at(self, place.index), result)
          : slots_get(self->heap, holder, field_of(place.access, place.index), result);
  bool is_weak = place.access == GH_EDGE && place.index == TARGET_EDGE;
  report(self, is_weak && status == SLOTS_STALE ? SLOTS_OK : status);
}

void interpreter_load_key(void *heap, gh_slot target, gh_slot holder, uint32_t number) {
  interpreter *self = heap;
  report(self, slots_key(self->heap, *root_at(self, holder), number, root_at(self, target)));
}

void interpreter_store(void *heap, gh_place place, gh_slot source) {
  interpreter *self = heap;
  value holder = *root_at(self, place.slot);
  value item = *root_at(self, source);
  report(self, place.access == GH_KEY
                   ? slots_put(self->heap, holder, *root_at(self, place.index), item)
                   : slots_set(self->heap, holder, field_of(place.access, place.index), item));
}

/* As an instruction that pops its operands does it: during the call they are in no root. */
void interpreter_store_popping(void *heap, gh_place place, gh_slot source) {
  interpreter *self = heap;
  value *table = root_at(self, place.slot);
  value *key = root_at(self, place.index);
  value *item = root_at(self, source);
  const value popped[] = {*table, *key, *item};
  *table = *key = *item = NIL;
  report(self, slots_put(self->heap, popped[0], popped[1], popped[2]));
  *table = popped[0];
  *key = popped[1];
  *item = popped[2];
}

void interpreter_store_data(void *heap, gh_place place, uint64_t data) {
  interpreter *self = heap;
  value *root = root_at(self, place.slot);
  char *characters = NULL;
  if (place.access == GH_ROOT)
    root->bits = data;
  else
    report(self, slots_characters(self->heap, *root, &characters));
  if (characters)
    memcpy(characters + place.index * sizeof data, &data, sizeof data);
}

void interpreter_copy(void *heap, gh_slot target, gh_slot source) {
  *root_at(heap, target) = *root_at(heap, source);
}

/* But for its tag, a small integer looks like the first handle of that slot. */
uintptr_t interpreter_integer(void *heap, gh_slot target, uint32_t number) {
  *root_at(heap, target) = integer_value(number);
  return root_at(heap, target)->bits;
}

void interpreter_push(void *heap, uint32_t set, uint32_t frame) {
  interpreter *self = heap;
  frame_starts *frames = &self->frames[set];
  size_t words = strlen(gh_plugin.root_sets.items[set].frames[frame]);
  frames->starts[frames->count++] = slots_push(self->heap, VALUE_STACK + set, words);
}

void interpreter_pop(void *heap, uint32_t set) {
  interpreter *self = heap;
  frame_starts *frames = &self->frames[set];
  slots_pop(self->heap, VALUE_STACK + set, frames->starts[--frames->count]);
}

void interpreter_collect(void *heap) {
  slots_collect(((interpreter *)heap)->heap);
}

static void expect(const interpreter *self, slots_status status, slots_status error) {
  if (status != error)
    self->host->fail(self->host, GH_RUNTIME_ERROR);
}

static void use_as_object(interpreter *self, value wrong, slots_status error) {
  value result;
  char *characters;
  expect(self, slots_get(self->heap, wrong, 0, &result), error);
  expect(self, slots_set(self->heap, wrong, 0, NIL), error);
  expect(self, slots_look_up(self->heap, wrong, NIL, &result), error);
  expect(self, slots_put(self->heap, wrong, NIL, NIL), error);
  expect(self, slots_key(self->heap, wrong, 0, &result), error);
  expect(self, slots_characters(self->heap, wrong, &characters), error);
}

static void use_as_operand(interpreter *self, value any, value gone) {
  value result;
  expect(self, slots_set(self->heap, any, 0, gone), SLOTS_STALE);
  expect(self, slots_look_up(self->heap, any, gone, &result), SLOTS_STALE);
  expect(self, slots_put(self->heap, any, gone, any), SLOTS_STALE);
  expect(self, slots_put(self->heap, any, any, gone), SLOTS_STALE);
}

/* Each of these must give its error, and the spec then sees that it changed nothing. */
void interpreter_misuse(void *heap) {
  interpreter *self = heap;
  value first = *root_at(self, 0);
  use_as_object(self, NIL, SLOTS_MISUSE);
  use_as_object(self, handle_value(self->heap->config.slot_count, 0), SLOTS_STALE);
  expect(self, slots_set(self->heap, first, UINT32_MAX, NIL), SLOTS_MISUSE);
  if (has_gone_stale(self->heap, self->forgotten)) {
    use_as_object(self, self->forgotten, SLOTS_STALE);
    use_as_operand(self, first, self->forgotten);
  }
}

gh_view interpreter_peek_root(void *heap, gh_slot root) {
  const interpreter *self = heap;
  const root_stack *frames = &self->heap->roots[CALL_FRAMES];
  const value *at = root_at(self, root);
  bool is_counter =
      frames->start <= at && at < frames->end && (at - frames->start) % CALL_FRAME_WORDS != 0;
  return is_counter ? (gh_view){.address = at->bits} : view_of(self->heap, *at);
}

gh_view interpreter_peek_field(void *heap, gh_view holder, gh_access access, uint32_t index) {
  const slot *seen = (const slot *)holder.address;
  value item = seen->block->values[field_of(access, index)];
  return seen->kind == KIND_STRING ? (gh_view){.address = item.bits}
                                   : view_of(((interpreter *)heap)->heap, item);
}

/* A key's `handle` is how many values of the tail have been seen. */
bool interpreter_peek_entry(void *heap, gh_view holder, gh_view *key, gh_view *item) {
  const slot *table = (const slot *)holder.address;
  size_t place = table->head + key->handle;
  if (place >= table->length)
    return false;
  *key = view_of(((interpreter *)heap)->heap, table->block->values[place]);
  *item = view_of(((interpreter *)heap)->heap, table->block->values[place + 1]);
  key->handle = place + 2 - table->head;
  return true;
}

void slots_announce_clearings(const slots *self) {
  for (const slot *box = self->table.start; box < self->table.unused; box++) {
    if (box->kind != KIND_WEAK_BOX || box->color != SLOT_BLACK || box->length == 0)
      continue;
    value held = box->block->values[0];
    const slot *target = is_handle(held) ? (const slot *)view_of(self, held).address : NULL;
    if (target && target->color == SLOT_WHITE)
      GH_CLEAR(self->host, box, GH_EDGE, TARGET_EDGE);
  }
}
