/* The interpreter that traces play on the heap. The registers are its host handles. */
#ifndef COLLECTORS_SLOTS_PLUGIN_H
#define COLLECTORS_SLOTS_PLUGIN_H

#include "ghost.h"

enum { METATABLE_EDGE, CLOSED_EDGE, TARGET_EDGE };

/* A trace's root sets are the heap's, from the value stack to the intern table. */
enum { TRACE_SET_COUNT = TEMPORARIES - VALUE_STACK, STACK_WORDS = 8 };

/* Where each frame of a root set starts. */
typedef struct frame_starts {
  value *starts[STACK_WORDS];
  size_t count;
} frame_starts;

typedef struct interpreter {
  slots *heap;
  gh_host *host;
  frame_starts frames[TRACE_SET_COUNT];
  value forgotten; /* a handle that is in no root: the newest, until one has gone stale */
} interpreter;

bool interpreter_allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length,
                          gh_node identity);
uint64_t interpreter_object_bytes(uint32_t kind, uint32_t length);
void interpreter_load(void *heap, gh_slot target, gh_place place);
void interpreter_load_key(void *heap, gh_slot target, gh_slot holder, uint32_t number);
void interpreter_store(void *heap, gh_place place, gh_slot source);
void interpreter_store_popping(void *heap, gh_place place, gh_slot source);
void interpreter_store_data(void *heap, gh_place place, uint64_t data);
void interpreter_copy(void *heap, gh_slot target, gh_slot source);
uintptr_t interpreter_integer(void *heap, gh_slot target, uint32_t number);
void interpreter_push(void *heap, uint32_t set, uint32_t frame);
void interpreter_pop(void *heap, uint32_t set);
void interpreter_collect(void *heap);
void interpreter_misuse(void *heap);

gh_view interpreter_peek_root(void *heap, gh_slot root);
gh_view interpreter_peek_field(void *heap, gh_view holder, gh_access access, uint32_t index);
bool interpreter_peek_entry(void *heap, gh_view holder, gh_view *key, gh_view *item);

#endif
