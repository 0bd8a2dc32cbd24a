/* A heap of size classes, whose ordinary collection (collect.c) moves nothing, and which can also
 * be compacted (relocate.c). It needs no memory but what it is given. Any allocation may collect,
 * so the program must keep its references in roots. Objects move only in compactor_compact and
 * compactor_poll. */
#ifndef COMPACTOR_H
#define COMPACTOR_H

#include "../parts/finalizers.h"
#include "../parts/gray_set.h"
#include "chunks.h"

enum { STANDARD_THRESHOLD = 512 * 1024 };

typedef enum root_kind { VARIABLE, HANDLE, ROOT_KIND_COUNT } root_kind;

/* A root that native code can keep a pointer to. All zero is one that is not in use. */
typedef struct handle {
  void *content;
  size_t count;
} handle;

/* States in which someone may hold an address that the collector cannot rewrite. */
typedef enum hazard {
  CONSERVATIVE_SCAN,
  NATIVE_CALLBACK,
  RUNNING_THREAD,
  PARKED_THREAD,
  HAZARD_COUNT,
} hazard;

typedef enum record_stage { PLANNED = 1, COPIED, REWRITTEN } record_stage;

typedef struct forwarding_record {
  cell *from;
  cell *to;
  record_stage stage;
} forwarding_record;

typedef enum compaction_result {
  UNSUPPORTED,
  ALREADY_DENSE,
  OUT_OF_MEMORY,
  COMPACTED,
} compaction_result;

typedef struct compaction {
  compaction_result result;
  size_t objects; /* that moved */
  size_t bytes;
} compaction;

/* All of this memory is the caller's, and must last as long as the collector. Only the roots need
 * preparing. */
typedef struct compactor_setup {
  void *memory; /* CHUNK_BYTES for each chunk */
  chunk_info *chunks;
  size_t chunk_count;
  uintptr_t *mark_stack; /* of any size: a small one costs only time */
  size_t mark_stack_capacity;
  forwarding_record *plan; /* a compaction that needs more records is out of memory */
  size_t plan_capacity;
  finalizer_setup finalizing; /* a target is a reference */
  void **variables;           /* each holds whatever an edge can */
  size_t variable_count;
  handle *handles;
  size_t handle_count;
  size_t threshold; /* a collection that leaves this many bytes reclaimable requests a compaction */
} compactor_setup;

typedef enum collection_phase { IDLE, MARKING, SWEEPING } collection_phase;

typedef struct compactor {
  compactor_setup given;
  chunk_heap heap;
  size_t live_objects; /* allocated, and not yet swept */
  size_t live_bytes;
  size_t pressure; /* the bytes allocated since the latest collection */

  collection_phase phase;
  gray_set gray;
  void *swept; /* the objects from here up are black until the sweep has been there */

  finalizers finalizers;

  size_t hazards[HAZARD_COUNT];
  bool is_requested;
  size_t planned; /* how many records the plan has */
  size_t attempts;
  compaction latest;
} compactor;

/* With GH_NO_GHOST, `host` is never used and can be NULL. */
void compactor_create(compactor *self, compactor_setup given, struct gh_host *host);

/* NULL if its fields would exceed MOST_FIELD_BYTES, or if even a collection leaves no room. */
cell *compactor_allocate(compactor *self, cell_kind kind, uint32_t length);

/* The first step of a collection marks, and each of the others sweeps one object. True at
 * the end. */
bool compactor_step(compactor *self);
void compactor_collect(compactor *self);

/* The handle is not in use, or holds this reference already. */
void compactor_protect(compactor *self, handle *protection, void *reference);
void compactor_unprotect(handle *protection);

/* False if the registry is full. Finalizers run only when they are drained. */
bool compactor_register(compactor *self, void *reference);
void compactor_drain(compactor *self);

/* Hazards nest. */
void compactor_enter(compactor *self, hazard entered);
void compactor_leave(compactor *self, hazard left);

/* The caller has all its references in roots. The result is also kept as `latest`. */
compaction compactor_compact(compactor *self);

/* A request waits for a poll at which moving is safe, both for the caller and for the collector. */
void compactor_request(compactor *self);
void compactor_poll(compactor *self, bool may_move);

/* For the collector's own files. */
typedef void slot_visitor(compactor *self, void **slot);
typedef void object_visitor(compactor *self, cell *object);
void compactor_visit_roots(compactor *self, root_kind kind, slot_visitor *visit);
void compactor_visit_objects(compactor *self, object_visitor *visit);

#endif
