/* The mutator that makes a plugin of any collector over this object model. */
#ifndef COLLECTORS_ADAPTER_H
#define COLLECTORS_ADAPTER_H

#include "arena.h"
#include "faults.h"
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

/* The entries of gh_collector that do not depend on the collector. */
#define ADAPTER_PLUGIN                                                                             \
  GH_PLUGIN_HEADER, .depth = GH_DEPTH_GHOST, .kinds = GH_LIST(kinds),                              \
                    .root_sets = GH_LIST(root_sets), .load = adapter_load, .store = adapter_store, \
                    .store_data = adapter_store_data, .copy = adapter_copy,                        \
                    .offset = adapter_offset, .outside = adapter_outside, .push = adapter_push,    \
                    .pop = adapter_pop, .object_bytes = kind_object_bytes,                         \
                    .peek_root = adapter_peek_root, .peek_field = adapter_peek_field,              \
                    .peek_identity = adapter_peek_identity

/* An object of two fields takes five words, and as many again are left for garbage. */
#define WORDS_SETTING(description_)                                                                \
  {                                                                                                \
    .name = "words", .description = (description_), .standard = 256, .min = 8, .search_max = 448,  \
    .max = 1 << 28, .per_live_object = 16                                                          \
  }

/* `lost_field` is the invariant that notices when the collector passes over a pointer field. */
#define SHARED_FAULTS(lost_field)                                                                  \
  [DENSE_MASK_CUT_SHORT] = {"dense-mask-cut-short",                                                \
                            "only 32 bits of a mask are read",                                     \
                            {lost_field}},                                                         \
  [SPARSE_LIST_CUT_SHORT] = {"sparse-list-cut-short",                                              \
                             "the eighth offset of a list is lost",                                \
                             {lost_field}},                                                        \
  [TABLE_CUT_SHORT] = {"table-cut-short", "the last offset of a table is lost", {lost_field}},     \
  [SKIPS_LAST_ELEMENT] = {"skips-last-element",                                                    \
                          "the last of three or more elements is not scanned",                     \
                          {lost_field}},                                                           \
  [LENGTH_IS_FIRST_EXTENT] = {"length-is-first-extent",                                            \
                              "an array is scanned as if it had one dimension",                    \
                              {lost_field}},                                                       \
  [WRONG_DESCRIPTOR] = {"wrong-descriptor",                                                        \
                        "a descriptor calls a primitive a pointer",                                \
                        {"PointerMaps"}},                                                          \
  [DIRTY_FIELDS] = {"dirty-fields", "a new fixed object is not zeroed", {"ObjInv"}},               \
  [DIRTY_PADDING] = {"dirty-padding", "a new object with no elements is not zeroed", {"Padding"}}, \
  [SKIPS_LAST_SEGMENT] = {"skips-last-segment",                                                    \
                          "the last static segment is not scanned",                                \
                          {"GcInv"}},                                                              \
  [BITMAP_REPEATS] = {"bitmap-repeats",                                                            \
                      "a segment's first eight bits stand for all its slots",                      \
                      {"GcInv"}},                                                                  \
  [SKIPS_OLDEST_FRAME] = {"skips-oldest-frame",                                                    \
                          "the frame with no caller is not scanned",                               \
                          {"GcInv"}},                                                              \
  [SKIPS_LAST_CALL_SITE] = {"skips-last-call-site",                                                \
                            "the search of call sites never finds the last",                       \
                            {"GcInv"}},                                                            \
  [COMPRESSES_TOO_MUCH] = {"compresses-too-much",                                                  \
                           "maps of different forms are taken to be equal",                        \
                           {"RootMaps"}},                                                          \
  [PAST_END_IS_NEXT_OBJECT] = {"past-end-is-next-object",                                          \
                               "a pointer just past an object is taken for the next",              \
                               {"GcInv", "Effective", "Crash"}},                                   \
  [HEAP_START_IS_INSIDE] = {"heap-start-is-inside",                                                \
                            "a pointer just past what lies below the heap is followed",            \
                            {"Crash"}},                                                            \
  [HEAP_END_IS_OUTSIDE] = {                                                                        \
      "heap-end-is-outside", "a pointer just past the heap's last word is ignored", {"GcInv"}}

#endif
