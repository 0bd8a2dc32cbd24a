/* How a plugin that is built with store hooks tells of its stores. The CMake function
 * ghostheap_observe_stores arranges that; a plugin's own source has no need of this file. */
#ifndef GHOSTHEAP_STORES_H
#define GHOSTHEAP_STORES_H

#include <stddef.h>
#include <stdint.h>

#define GH_STORES_SYMBOL "gh_stores"

typedef struct gh_store_log {
  /* The checker's, or NULL. It is called ahead of each store. */
  void (*before)(uintptr_t address, size_t bytes, void *context);
  void *context;
} gh_store_log;

extern __attribute__((visibility("default"))) gh_store_log gh_stores;

#endif
