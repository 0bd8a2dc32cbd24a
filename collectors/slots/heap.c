/* A heap's start and end, and its roots. All the memory that it will ever use is taken here. */
#include "internal.h"

#include <string.h>

static void *borrow(const slots_config *config, size_t count, size_t size) {
  return config->allocator.allocate(config->allocator.context, count * size);
}

static void give_back(const slots *self, void *memory) {
  self->config.allocator.free(self->config.allocator.context, memory);
}

static bool open_table(slots *self) {
  slot *start = borrow(&self->config, self->config.slot_count, sizeof(slot));
  if (!start)
    return false;
  slot *end = start + self->config.slot_count;
  self->table = (slot_table){start, start, start, end, self->config.generations, self->host};
  return true;
}

/* The limit counts slots as well, so blocks alone never fill this, which leaves room for gaps. */
static bool open_storage(slots *self) {
  size_t count = self->config.limit / sizeof(word);
  word *start = borrow(&self->config, count + BITMAP_WORDS(count), sizeof(word));
  if (!start)
    return false;
  storage_create(&self->storage, (chunk){start, start + count}, start + count, self->host);
  return true;
}

static bool open_roots(slots *self) {
  size_t count = 0;
  for (root_set_name set = 0; set < ROOT_SET_COUNT; set++)
    count += self->config.root_words[set];
  value *start = borrow(&self->config, count, sizeof(value));
  if (!start)
    return false;
  for (root_set_name set = 0; set < ROOT_SET_COUNT; set++) {
    self->roots[set] = (root_stack){start, start, start + self->config.root_words[set]};
    start = self->roots[set].end;
  }
  return true;
}

static bool open_worklist(slots *self) {
  uintptr_t *stack = borrow(&self->config, self->config.worklist, sizeof *stack);
  self->worklist = (gray_set){stack, .capacity = self->config.worklist, .host = self->host};
  return stack != NULL;
}

slots *slots_open(slots_config config, gh_host *host) {
  slots *self = borrow(&config, 1, sizeof *self);
  if (!self)
    return NULL;
  *self = (slots){.config = config, .threshold = config.floor, .host = host};
  if (open_table(self) && open_storage(self) && open_roots(self) && open_worklist(self))
    return self;
  if (!FAULT(FAILED_START_LEAKS))
    slots_close(self);
  return NULL;
}

void slots_close(slots *self) {
  give_back(self, self->table.start);
  give_back(self, self->storage.arena.start);
  give_back(self, self->roots[0].start);
  if (!FAULT(SHUTDOWN_LEAKS))
    give_back(self, self->worklist.stack);
  give_back(self, self);
}

value *slots_push(slots *self, root_set_name set, size_t count) {
  root_stack *roots = &self->roots[set];
  if (count > (size_t)(roots->end - roots->top))
    return NULL;
  value *first = memset(roots->top, 0, count * sizeof(value));
  roots->top += count;
  return first;
}

void slots_pop(slots *self, root_set_name set, value *first) {
  self->roots[set].top = first;
}
