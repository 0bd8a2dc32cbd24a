#ifndef COLLECTORS_LEND_H
#define COLLECTORS_LEND_H

#include <ghostheap/plugin.h>

/* Zeroed memory that ends at a guard page, and that a spec can read under `name`. */
static inline void *lend(gh_host *host, const char *name, size_t bytes) {
  void *memory = host->reserve(host, bytes);
  host->export_memory(host, name, memory, bytes);
  return memory;
}

/* Lets a spec read a variable of one word. */
static inline void export_word(gh_host *host, const char *name, const void *variable) {
  host->export_memory(host, name, variable, sizeof(uint64_t));
}

#endif
