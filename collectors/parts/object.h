/* The object model of the practical collectors, in the manner of Bartok's. An object takes up a
 * block of whole words, and a reference points at the second of them:
 *
 *     fixed    hash | header | the one record
 *     string   hash | header | length, characters, a zero character
 *     vector   hash | header | length | records
 *     array    hash | header | length, an extent for each dimension | records
 *
 * The hash is the program's own, and moves with the object. Because it comes first, a pointer just
 * past the end of one object is never a reference to the next. */
#ifndef COLLECTORS_OBJECT_H
#define COLLECTORS_OBJECT_H

#include "pointer_map.h"

#include <stdbool.h>
#include <stddef.h>

typedef uint64_t word;
_Static_assert(sizeof(word) == sizeof(void *), "a word must hold a pointer exactly");

typedef struct chunk {
  word *start;
  word *end;
} chunk;

/* A container is for a collector that has containers.h. A weak reference's last field is weak. */
typedef enum object_role { PLAIN, CONTAINER, WEAK_REFERENCE } object_role;

/* A descriptor lies outside the heap, and outlives the objects that point to it. */
typedef struct descriptor {
  uint32_t rank;         /* 0 for a fixed object, 1 for a string or a vector, more for an array */
  uint32_t record_bytes; /* whole words, if the record has pointers */
  bool is_string;
  object_role role;
  pointer_map pointers;
} descriptor;

typedef struct object object;
struct object {
  union {
    const descriptor *type;
    object *forwardee; /* only while a copying collector is at work */
  };
};

static inline object *object_in(word *block) {
  return (object *)(block + 1);
}

static inline word *block_of(object *self) {
  return (word *)self - 1;
}

static inline word *object_hash(object *self) {
  return block_of(self);
}

/* The size of the block for a new object, which has one of `extents` for each dimension. With more
 * than UINT32_MAX records it is SIZE_MAX, which fits no heap. */
size_t words_needed(const descriptor *type, const uint32_t *extents);

/* Makes that object in such a block. Its hash, its records and its padding are zero. */
object *object_create(word *block, const descriptor *type, const uint32_t *extents,
                      struct gh_host *host);

size_t object_words(const object *self);
uint32_t object_length(const object *self); /* how many records it has */
void *object_records(object *self);

/* A pointer field holds null, a reference, or a pointer that leads outside the heap. */
void visit_fields(const visitor *self, object *holder);

#endif
