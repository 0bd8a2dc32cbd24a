#include "runtime.h"

#include <stdlib.h>
#include <string.h>

static void *rubbish(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    abort();
  return memset(memory, 0xa5, bytes);
}

static void create_cheney(runtime *self, size_t words) {
  self->heap = rubbish(2 * words * sizeof(word));
  self->tags = rubbish(CHENEY_BITMAP_WORDS(words) * sizeof(word));
  cheney_create(&self->copier, (cheney_memory){self->heap, words, self->tags}, &self->roots, NULL);
}

static void create_marksweep(runtime *self, size_t words) {
  self->heap = rubbish(words * sizeof(word));
  self->tags = rubbish(COLOR_TABLE_WORDS(words) * sizeof(word));
  marked_memory memory = {self->heap, words, self->tags, self->mark_stack, 1};
  marksweep_create(&self->marker, memory, &self->roots, NULL);
}

runtime *runtime_create(algorithm chosen, size_t words) {
  static const uint8_t all_pointers = 0xff;
  runtime *self = rubbish(sizeof *self);
  *self = (runtime){.algorithm = chosen,
                    .segment = {self->globals, GLOBAL_COUNT, &all_pointers},
                    .roots = {.segments = &self->segment, .segment_count = 1}};
  (chosen == CHENEY ? create_cheney : create_marksweep)(self, words);
  return self;
}

void runtime_free(runtime *self) {
  free(self->heap);
  free(self->tags);
  free(self);
}

object *runtime_allocate(runtime *self, const descriptor *type, const uint32_t *extents) {
  return self->algorithm == CHENEY ? cheney_allocate(&self->copier, type, extents)
                                   : marksweep_allocate(&self->marker, type, extents);
}

void runtime_collect(runtime *self) {
  if (self->algorithm == CHENEY)
    cheney_collect(&self->copier);
  else
    marksweep_collect(&self->marker);
}
