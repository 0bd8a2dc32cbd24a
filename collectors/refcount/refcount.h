/* A reference-counting collector, over the object model of parts/object.h. An object dies when the
 * last pointer to it is overwritten, and a cycle dies in the next collection. It never moves an
 * object, never recurses, and needs no memory but what it is given.
 *
 * The program changes every root and every strong field by refcount_assign, and sets a root to
 * NULL in that way before it gives the root up. */
#ifndef COLLECTORS_REFCOUNT_H
#define COLLECTORS_REFCOUNT_H

#include "../parts/marker.h"
#include "../parts/sweeper.h"

/* An object, by how many words it is from the start of the heap. Zero is none. */
typedef uint32_t short_pointer;

/* All that the collector knows about an object. It starts as zero. */
typedef struct tally {
  size_t count;
  uint32_t candidacy; /* zero, a place in the buffer counted from 1, or NOT_BUFFERED */
  uint8_t verdict;
  bool has_finalizer;
  short_pointer next_due;
  short_pointer first_watcher; /* a watcher is a weak reference to this object */
  short_pointer next_watcher;  /* in the list that this weak reference is on */
  short_pointer previous_watcher;
} tally;

/* A block has at least two words, so no two start in the same pair. */
#define TALLY_COUNT(heap_words) ((heap_words) / 2)

/* All of this is the caller's, needs no preparing, and must last as long as the collector. The
 * heap has fewer than 2^32 words. */
typedef struct refcount_memory {
  marked_memory marked; /* its mark stack is the worklist */
  tally *tallies;       /* TALLY_COUNT of them */
  object **candidates;  /* of any size: a small buffer costs only time */
  size_t candidate_capacity;
} refcount_memory;

typedef struct candidate_buffer {
  object **items;
  size_t count;
  size_t capacity;
  size_t unbuffered; /* how many candidates found it full */
} candidate_buffer;

typedef struct refcount refcount;
typedef void refcount_action(refcount *self, object *target);

struct refcount {
  arena arena;
  tally *tallies;
  free_space free;
  sweeper sweeper;
  marker worklist;
  refcount_action *task; /* what is being done to each object of the worklist */
  size_t deaths;         /* how many objects that has freed */
  candidate_buffer candidates;
  refcount_action *finalize;
  short_pointer first_due; /* the objects whose finalizers wait to run */
  object *finalizing;      /* the one whose finalizer is running, or NULL */
};

/* `self` must then stay where it is. `finalize` is the body of every finalizer, and may do anything
 * but shut down. With GH_NO_GHOST, `host` is never used and can be NULL. */
void refcount_create(refcount *self, refcount_memory memory, refcount_action *finalize,
                     struct gh_host *host);

/* A zeroed object, with one of `extents` for each dimension. Its count is one, for the empty root
 * that the caller must now put it in. NULL if even a collection leaves no room for it. */
object *refcount_allocate(refcount *self, const descriptor *type, const uint32_t *extents);

/* `*slot = value`, for a root or a strong field. This can free objects and run finalizers. */
void refcount_assign(refcount *self, void **slot, void *value);

/* The last field of a WEAK_REFERENCE, or NULL for any other object. It can be read freely. */
void **refcount_weak_field(object *holder);

/* Sets that field. It is cleared when its target is found dead, before the target is finalized. */
void refcount_assign_weak(refcount *self, object *watcher, void *value);

/* The finalizer runs once, after the object has been found dead. */
void refcount_attach_finalizer(refcount *self, object *target);

/* Frees the dead cycles. */
void refcount_collect(refcount *self);

/* Runs every finalizer that is still attached. The caller can then take its memory back. */
void refcount_shut_down(refcount *self);

#endif
