/* What the program asks of the compactor between collections and compactions. */
#include "compactor.h"

#include "ghost.h"

void compactor_create(compactor *self, compactor_setup given, gh_host *host) {
  gray_set gray = {given.mark_stack, .capacity = given.mark_stack_capacity, .host = host};
  *self = (compactor){.given = given, .gray = gray, .finalizers = {given.finalizing, host}};
  chunks_create(&self->heap, given.memory, given.chunks, given.chunk_count, host);
  self->swept = self->heap.end;
}

static bool is_collection_due(const compactor *self) {
  return GH_URGES_COLLECTION(self->heap.host) ||
         self->pressure > self->given.chunk_count * CHUNK_BYTES / 2;
}

static cell *find_room(compactor *self, size_class *bin) {
  cell *room = is_collection_due(self) ? NULL : chunks_find_room(&self->heap, bin);
  if (room)
    return room;
  compactor_collect(self);
  if (FAULT("allocation-compacts"))
    compactor_compact(self);
  return chunks_find_room(&self->heap, bin);
}

cell *compactor_allocate(compactor *self, cell_kind kind, uint32_t length) {
  size_t needed = field_bytes(kind, length);
  if (needed > MOST_FIELD_BYTES)
    return NULL;
  cell *fresh = find_room(self, chunks_class_for(&self->heap, needed));
  if (!fresh)
    return NULL;
  cell_prepare(fresh, kind, length);
  chunks_occupy(&self->heap, fresh, (void *)fresh < self->swept ? WHITE : BLACK);
  self->live_objects++;
  self->live_bytes += chunks_cell_bytes(&self->heap, fresh);
  self->pressure += chunks_cell_bytes(&self->heap, fresh);
  return fresh;
}

void compactor_visit_roots(compactor *self, root_kind kind, slot_visitor *visit) {
  for (size_t i = 0; kind == VARIABLE && i < self->given.variable_count; i++)
    visit(self, &self->given.variables[i]);
  for (size_t i = 0; kind == HANDLE && i < self->given.handle_count; i++)
    visit(self, &self->given.handles[i].content);
}

void compactor_visit_objects(compactor *self, object_visitor *visit) {
  cell *each = chunks_next_object(&self->heap, self->heap.start);
  for (; each; each = chunks_next_object(&self->heap, each->fields))
    visit(self, each);
}

void compactor_protect(compactor *self, handle *protection, void *reference) {
  protection->content = reference;
  protection->count = FAULT("handle-not-counted") ? 1 : protection->count + 1;
}

void compactor_unprotect(handle *protection) {
  if (--protection->count == 0)
    protection->content = NULL;
}

bool compactor_register(compactor *self, void *reference) {
  return finalizers_register(&self->finalizers, reference);
}

/* A finalizer is native code, which holds its target's address. */
void compactor_drain(compactor *self) {
  while (finalizers_take(&self->finalizers)) {
    compactor_enter(self, NATIVE_CALLBACK);
    finalizers_run(&self->finalizers);
    compactor_leave(self, NATIVE_CALLBACK);
  }
}

void compactor_enter(compactor *self, hazard entered) {
  self->hazards[entered]++;
}

void compactor_leave(compactor *self, hazard left) {
  self->hazards[left] = FAULT("hazards-do-not-nest") ? 0 : self->hazards[left] - 1;
}

void compactor_request(compactor *self) {
  if (!(FAULT("request-lost-in-flight") && self->phase != IDLE))
    self->is_requested = true;
}

void compactor_poll(compactor *self, bool may_move) {
  if (!may_move && !FAULT("moves-at-any-safepoint"))
    return;
  if (FAULT("poll-drops-request"))
    self->is_requested = false;
  if ((self->is_requested && !FAULT("poll-ignores-request")) || FAULT("poll-always-compacts"))
    compactor_compact(self);
}
