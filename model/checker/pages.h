/* Memory at addresses that are the same in every run. This is all that the model asks of Linux. */
#ifndef GHOSTHEAP_CHECKER_PAGES_H
#define GHOSTHEAP_CHECKER_PAGES_H

#include <stdbool.h>
#include <stddef.h>

#define GH_MAX_SPACES 63
#define GH_MAX_AREA_BYTES ((size_t)32 << 30)

/* Areas that lie far apart, each between two guard pages. All zero is ready for use. */
typedef struct gh_pages {
  unsigned char *base;
  size_t sizes[GH_MAX_SPACES + 1];
} gh_pages;

/* Makes an area as long as `bytes`, in whole pages, and keeps what it holds. Returns its start. */
unsigned char *gh_pages_resize(gh_pages *pages, size_t area, size_t bytes);
void gh_pages_free(gh_pages *pages);

#endif
