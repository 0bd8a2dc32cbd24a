/* The heap is cut into chunks. A size class takes one whenever it is full, and cuts it into cells
 * of its size. The chunks that the classes hold are the backing store.
 *
 * A class keeps its chunks in the order in which it took them, and that gives each of its cells a
 * position. It hands out the free cell of the lowest position, and gives back only its
 * last chunks. */
#ifndef COMPACTOR_CHUNKS_H
#define COMPACTOR_CHUNKS_H

#include "cell.h"

/* Each class has cells twice as large as the one before. Chunks are tiny, so that a few objects
 * span several. */
enum { SMALLEST_CELL = 32, SIZE_CLASS_COUNT = 4, CHUNK_BYTES = 256 };
enum { MOST_FIELD_BYTES = (SMALLEST_CELL << (SIZE_CLASS_COUNT - 1)) - sizeof(cell) };

typedef struct chunk_info chunk_info;
struct chunk_info {
  uint32_t cell_bytes; /* zero while no class holds it */
  uint32_t population;
  size_t rank; /* how many chunks of its class come before it */
  chunk_info *previous;
  chunk_info *next;
};

typedef struct size_class {
  chunk_info *first;
  chunk_info *last;
  size_t chunk_count;
  size_t population;
  cell *cursor; /* where the search for a free cell goes on; NULL at the end */
} size_class;

typedef struct chunk_heap {
  char *start;
  char *end;
  chunk_info *chunks;
  chunk_info *spare; /* every chunk below this is held */
  size_t backing_bytes;
  size_class classes[SIZE_CLASS_COUNT];
  struct gh_host *host;
} chunk_heap;

/* `memory` has CHUNK_BYTES for each of the `count` chunks. */
void chunks_create(chunk_heap *self, void *memory, chunk_info *chunks, size_t count,
                   struct gh_host *host);

/* The least class whose cells have room for these fields, of at most MOST_FIELD_BYTES. */
size_class *chunks_class_for(chunk_heap *self, size_t bytes);

/* A free cell that is all zero, from a new chunk if need be. NULL if there is none to be had. */
cell *chunks_find_room(chunk_heap *self, size_class *bin);
bool chunks_grow(chunk_heap *self, size_class *bin);

/* These count a cell in or out of its chunk and its class. */
void chunks_occupy(chunk_heap *self, cell *taken, cell_color color);
void chunks_vacate(chunk_heap *self, cell *left);

/* Returns each class's empty tail chunks, and has it search for room from its start again. */
void chunks_trim(chunk_heap *self);

/* The backing that would be spare if every class were dense. */
size_t chunks_reclaimable_bytes(const chunk_heap *self);

/* The cell that a pointer of any kind leads to. NULL if it is null or unmanaged. */
cell *chunks_target(const chunk_heap *self, const void *pointer);

size_t chunks_cell_bytes(const chunk_heap *self, const cell *any);
size_t chunks_position(const chunk_heap *self, const cell *any);

/* These go through the cells of a class by position, and end with NULL. The last stays at `from` if
 * that is free. */
cell *chunks_first_cell(const chunk_heap *self, const size_class *bin);
cell *chunks_next_cell(const chunk_heap *self, cell *from);
cell *chunks_free_cell(const chunk_heap *self, cell *from);

/* The object of the lowest address that is not below `from`, or NULL. */
cell *chunks_next_object(const chunk_heap *self, const void *from);

#endif
