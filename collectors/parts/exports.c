#include "exports.h"

#include "marker.h"
#include "sweeper.h"

marked_memory lend_marked_memory(gh_host *host, size_t heap_words, size_t stack_capacity) {
  marked_memory memory = {.heap_words = heap_words, .mark_stack_capacity = stack_capacity};
  memory.heap = lend(host, "heap", heap_words * sizeof(word));
  memory.colors = lend(host, "tags", COLOR_TABLE_WORDS(heap_words) * sizeof(word));
  memory.mark_stack = lend(host, "mark_stack", stack_capacity * sizeof(uintptr_t));
  return memory;
}

void export_gray_set(gh_host *host, const gray_set *gray) {
  export_word(host, "mark_depth", &gray->depth);
  export_word(host, "overflow_start", &gray->overflow_start);
  export_word(host, "overflow_end", &gray->overflow_end);
}

void export_sweeper(gh_host *host, const sweeper *sweep) {
  export_word(host, "cache", &sweep->free->cache.start);
  export_word(host, "cache_end", &sweep->free->cache.end);
  export_word(host, "free_list", &sweep->free->list.first);
  export_word(host, "scraps", &sweep->free->scraps.first);
  export_word(host, "wilderness", &sweep->free->wilderness.start);
  export_word(host, "wilderness_end", &sweep->free->wilderness.end);
  export_word(host, "swept_up_to", &sweep->swept);
}
