#include "chunks.h"

#include <ghostheap/ghost.h>

#include <string.h>

static size_t offset_of(const chunk_heap *self, const void *inside) {
  return (size_t)((const char *)inside - self->start);
}

static chunk_info *chunk_around(const chunk_heap *self, const void *inside) {
  return &self->chunks[offset_of(self, inside) / CHUNK_BYTES];
}

static cell *first_cell_in(const chunk_heap *self, const chunk_info *chunk) {
  return chunk ? (cell *)(self->start + (chunk - self->chunks) * CHUNK_BYTES) : NULL;
}

static uint32_t cell_bytes_in(const chunk_heap *self, const size_class *bin) {
  return (uint32_t)SMALLEST_CELL << (bin - self->classes);
}

void chunks_create(chunk_heap *self, void *memory, chunk_info *chunks, size_t count,
                   gh_host *host) {
  char *start = memory;
  *self = (chunk_heap){start, start + count * CHUNK_BYTES, chunks, chunks, .host = host};
  memset(chunks, 0, count * sizeof *chunks);
}

size_class *chunks_class_for(chunk_heap *self, size_t bytes) {
  size_class *bin = self->classes;
  while (cell_bytes_in(self, bin) < sizeof(cell) + bytes)
    bin++;
  return bin;
}

static chunk_info *take_chunk(chunk_heap *self) {
  if (self->backing_bytes == offset_of(self, self->end) || GH_REFUSES(self->host))
    return NULL;
  while (self->spare->cell_bytes != 0)
    self->spare++;
  self->backing_bytes += CHUNK_BYTES;
  return self->spare;
}

static void return_chunk(chunk_heap *self, chunk_info *empty) {
  *empty = (chunk_info){0};
  self->backing_bytes -= CHUNK_BYTES;
  if (empty < self->spare)
    self->spare = empty;
}

bool chunks_grow(chunk_heap *self, size_class *bin) {
  chunk_info *added = take_chunk(self);
  if (!added)
    return false;
  *added = (chunk_info){cell_bytes_in(self, bin), 0, bin->chunk_count++, bin->last};
  *(bin->last ? &bin->last->next : &bin->first) = added;
  bin->last = added;
  bin->cursor = memset(first_cell_in(self, added), 0, CHUNK_BYTES);
  return true;
}

static void shrink(chunk_heap *self, size_class *bin) {
  chunk_info *removed = bin->last;
  bin->last = removed->previous;
  *(bin->last ? &bin->last->next : &bin->first) = NULL;
  bin->chunk_count--;
  return_chunk(self, removed);
}

cell *chunks_find_room(chunk_heap *self, size_class *bin) {
  bin->cursor = chunks_free_cell(self, bin->cursor);
  if (!bin->cursor && !chunks_grow(self, bin))
    return NULL;
  return memset(bin->cursor, 0, cell_bytes_in(self, bin));
}

static size_class *class_of(chunk_heap *self, const cell *any) {
  return chunks_class_for(self, chunks_cell_bytes(self, any) - sizeof(cell));
}

void chunks_occupy(chunk_heap *self, cell *taken, cell_color color) {
  taken->color = (uint8_t)color;
  chunk_around(self, taken)->population++;
  class_of(self, taken)->population++;
}

void chunks_vacate(chunk_heap *self, cell *left) {
  left->color = FREE;
  chunk_around(self, left)->population--;
  class_of(self, left)->population--;
}

void chunks_trim(chunk_heap *self) {
  for (size_class *bin = self->classes; bin < self->classes + SIZE_CLASS_COUNT; bin++) {
    while (bin->last && bin->last->population == 0)
      shrink(self, bin);
    bin->cursor = chunks_first_cell(self, bin);
  }
}

size_t chunks_reclaimable_bytes(const chunk_heap *self) {
  size_t needed = 0;
  for (const size_class *bin = self->classes; bin < self->classes + SIZE_CLASS_COUNT; bin++)
    needed += (bin->population * cell_bytes_in(self, bin) + CHUNK_BYTES - 1) / CHUNK_BYTES;
  return self->backing_bytes - needed * CHUNK_BYTES;
}

cell *chunks_target(const chunk_heap *self, const void *pointer) {
  size_t offset = (uintptr_t)pointer - 1 - (uintptr_t)self->start;
  if (offset >= offset_of(self, self->end))
    return NULL;
  size_t cell_bytes = self->chunks[offset / CHUNK_BYTES].cell_bytes;
  return (cell *)(self->start + (offset & ~(cell_bytes - 1)));
}

size_t chunks_cell_bytes(const chunk_heap *self, const cell *any) {
  return chunk_around(self, any)->cell_bytes;
}

size_t chunks_position(const chunk_heap *self, const cell *any) {
  const chunk_info *chunk = chunk_around(self, any);
  return (chunk->rank * CHUNK_BYTES + offset_of(self, any) % CHUNK_BYTES) / chunk->cell_bytes;
}

cell *chunks_first_cell(const chunk_heap *self, const size_class *bin) {
  return first_cell_in(self, bin->first);
}

cell *chunks_next_cell(const chunk_heap *self, cell *from) {
  const chunk_info *chunk = chunk_around(self, from);
  cell *next = (cell *)((char *)from + chunk->cell_bytes);
  return offset_of(self, next) % CHUNK_BYTES != 0 ? next : first_cell_in(self, chunk->next);
}

cell *chunks_free_cell(const chunk_heap *self, cell *from) {
  while (from && from->color != FREE)
    from = chunks_next_cell(self, from);
  return from;
}

cell *chunks_next_object(const chunk_heap *self, const void *from) {
  size_t offset = (offset_of(self, from) + SMALLEST_CELL - 1) / SMALLEST_CELL * SMALLEST_CELL;
  for (; offset < offset_of(self, self->end); offset += SMALLEST_CELL) {
    cell *found = (cell *)(self->start + offset);
    size_t cell_bytes = chunks_cell_bytes(self, found);
    if (cell_bytes != 0 && (offset & (cell_bytes - 1)) == 0 && found->color != FREE)
      return found;
  }
  return NULL;
}
