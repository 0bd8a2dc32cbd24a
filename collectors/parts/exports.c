#include "exports.h"

#include "sweeper.h"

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
