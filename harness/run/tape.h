/* Writes down what passes between the checker and a plugin: each callback, what came of it, and the
 * finalizers that ran inside it. A process has one tape at a time. */
#ifndef HARNESS_TAPE_H
#define HARNESS_TAPE_H

#include <ghostheap/checker.h>

/* What a collector has been seen to do. None of it depends on addresses. */
typedef struct effects {
  uint64_t ended;  /* objects */
  uint64_t which;  /* a sum over their identities */
  uint64_t traced; /* ghost calls that begin, advance or end tracing */
  uint64_t finalized;
  uint64_t refused;
  uint64_t errors;
} effects;

typedef enum entry_kind {
  CALL,
  RETURN,
  FINALIZER_BEGINS,
  FINALIZER_ENDS,
} entry_kind;

typedef struct tape_entry {
  entry_kind kind;
  /* The callback, as the operation that makes just that one. Data is always GH_OP_DATA, an offset
   * is from the source, attach_finalizer is GH_OP_FINALIZE and revive is GH_OP_FINALIZE_REVIVE. */
  gh_op op;
  gh_node identity;
  uint64_t result; /* of allocate and step, and whether open gave a heap */
  uint64_t word;   /* that was stored as data, or that `outside` returned */
  effects effects; /* on a RETURN: since its CALL */
} tape_entry;

/* It is memory that children share. */
typedef struct tape {
  const gh_collector *collector;
  effects total;
  uint64_t urgings_asked;
  char meddler[GH_MAX_NAME]; /* the first peek that had effects, or empty */
  effects meddling;
  size_t count;
  size_t capacity; /* entries beyond it are lost */
  tape_entry entries[];
} tape;

tape *tape_create(size_t capacity);
void tape_free(tape *self);
/* Empties the tape, and wraps the callbacks of `table` so that they write on it. */
void start_tape(tape *self, gh_collector *table);

#endif
