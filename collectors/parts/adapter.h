/* The mutator that makes a plugin of any collector over this object model. */
#ifndef COLLECTORS_ADAPTER_H
#define COLLECTORS_ADAPTER_H

#include "arena.h"
#include "kinds.h"
#include "lend.h"
#include "variables.h"

/* A plugin's own heap starts with this. */
typedef struct adapter {
  variables variables;
  const descriptor *types;
  const arena *arena;
} adapter;

/* `heap` is the collector's arena, which need not have been made yet. */
void adapter_open(adapter *self, gh_host *host, const arena *heap);

/* Puts a new object in a root, and gives it its hash. False if `fresh` is NULL. */
bool adapter_adopt(adapter *self, gh_slot target, object *fresh, gh_node identity);

/* For a collector whose loads and stores have barriers. */
void **adapter_root(void *heap, gh_slot slot);
void **adapter_field(void *heap, gh_place place);

void adapter_load(void *heap, gh_slot target, gh_place place);
void adapter_store(void *heap, gh_place place, gh_slot source);
void adapter_store_data(void *heap, gh_place place, uint64_t data);
void adapter_copy(void *heap, gh_slot target, gh_slot source);
void adapter_offset(void *heap, gh_slot target, gh_slot source, int64_t bytes);
uintptr_t adapter_outside(void *heap, gh_slot target, uint32_t number);
void adapter_push(void *heap, uint32_t set, uint32_t site);
void adapter_pop(void *heap, uint32_t set);
gh_view adapter_peek_root(void *heap, gh_slot slot);
gh_view adapter_peek_field(void *heap, gh_view holder, gh_access access, uint32_t index);
gh_node adapter_peek_identity(void *heap, gh_view holder);

/* The entries of gh_collector that do not depend on the collector. One that has its own kinds or
 * barriers takes only the first of these. */
#define ADAPTER_ROOTS_AND_PEEKS                                                                    \
  GH_PLUGIN_HEADER, .depth = GH_DEPTH_GHOST, .root_sets = GH_LIST(root_sets),                      \
                    .store_data = adapter_store_data, .copy = adapter_copy,                        \
                    .offset = adapter_offset, .outside = adapter_outside, .push = adapter_push,    \
                    .pop = adapter_pop, .peek_root = adapter_peek_root,                            \
                    .peek_field = adapter_peek_field, .peek_identity = adapter_peek_identity

#define ADAPTER_PLUGIN                                                                             \
  ADAPTER_ROOTS_AND_PEEKS, .kinds = GH_LIST(kinds), .object_bytes = kind_object_bytes,             \
                           .load = adapter_load, .store = adapter_store

/* An object of two fields takes five words, and as many again are left for garbage. */
#define WORDS_SETTING(description_)                                                                \
  {                                                                                                \
    .name = "words", .description = (description_), .standard = 256, .min = 8, .search_max = 448,  \
    .max = 1 << 28, .per_live_object = 16                                                          \
  }

/* For a collector that offers the faults of the object model, after its own. `lost_field` is the
 * invariant that notices when the collector passes over a pointer field. */
/* clang-format off */
#define OBJECT_MODEL_FAULTS(lost_field)                                                            \
  {"dense-mask-cut-short", "only 32 bits of a mask are read", {lost_field}},                       \
  {"sparse-list-cut-short", "the eighth offset of a list is lost", {lost_field}},                  \
  {"table-cut-short", "the last offset of a table is lost", {lost_field}},                         \
  {"skips-last-element", "the last of three or more elements is not scanned", {lost_field}},       \
  {"length-is-first-extent", "an array is scanned as if it had one dimension", {lost_field}},      \
  {"wrong-descriptor", "a descriptor calls a primitive a pointer", {"PointerMaps"}},               \
  {"dirty-fields", "a new fixed object is not zeroed", {"ObjInv"}},                                \
  {"dirty-padding", "a new object with no elements is not zeroed", {"Padding"}},                   \
  {"skips-last-segment", "the last static segment is not scanned", {"GcInv"}},                     \
  {"bitmap-repeats", "a segment's first eight bits stand for all its slots", {"GcInv"}},           \
  {"skips-oldest-frame", "the frame with no caller is not scanned", {"GcInv"}},                    \
  {"skips-last-call-site", "the search of call sites never finds the last", {"GcInv"}},            \
  {"compresses-too-much", "maps of different forms are taken to be equal", {"RootMaps"}},          \
  {"past-end-is-next-object", "a pointer just past an object is taken for the next",               \
   {"GcInv", "Effective", "Crash"}},                                                               \
  {"heap-start-is-inside", "a pointer just past what lies below the heap is followed", {"Crash"}}, \
  {"heap-end-is-outside", "a pointer just past the heap's last word is ignored", {"GcInv"}}
/* clang-format on */

#endif
