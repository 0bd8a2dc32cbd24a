/* Where a plugin that is built with store hooks writes down its stores. The CMake function
 * ghostheap_observe_stores arranges that; a plugin's own source has no need of this file. */
#ifndef GHOSTHEAP_STORES_H
#define GHOSTHEAP_STORES_H

#include <stddef.h>
#include <stdint.h>

#define GH_STORES_SYMBOL "gh_stores"
#define GH_STORES_KEPT 1024

typedef struct gh_store {
  uintptr_t address;
  size_t bytes;
} gh_store;

typedef struct gh_store_log {
  /* The checker's, or NULL. It is called ahead of each store that is kept, and the first that is
   * not. */
  void (*before)(void *context, gh_store store);
  void *context;
  size_t count; /* goes on past what is kept */
  gh_store items[GH_STORES_KEPT];
} gh_store_log;

extern __attribute__((visibility("default"))) gh_store_log gh_stores;

#endif
