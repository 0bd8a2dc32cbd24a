#include "free_space.h"

#include "ghost.h"

#define FAULT(name) GH_FAULT(self->host, name)

enum { ENTRY_WORDS = sizeof(free_entry) / sizeof(word) };

static size_t words_in(chunk space) {
  return (size_t)(space.end - space.start);
}

static word *bump(const free_space *self, chunk *from, size_t words) {
  if (words > words_in(*from) + (FAULT(WILDERNESS_OVERRUN) && from == &self->wilderness))
    return NULL;
  word *block = from->start;
  from->start += words;
  return block;
}

/* Cuts from the entry's end, so that it stays where it is, or takes it all if fewer words than
 * `least` would stay. */
static chunk split(const free_space *self, free_entry **link, size_t words, size_t least) {
  free_entry *entry = *link;
  chunk whole = {(word *)entry, (word *)entry + entry->words};
  size_t rest = entry->words - words;
  if (rest < (FAULT(SPLIT_LEAVES_CRUMB) ? ENTRY_WORDS : least)) {
    *link = entry->next;
    return whole;
  }
  if (!FAULT(SPLIT_KEEPS_SIZE))
    entry->words = rest;
  return (chunk){whole.start + rest, whole.end};
}

static word *take_small(free_space *self, size_t words) {
  if (words > words_in(self->cache) && self->list.first)
    self->cache = split(self, &self->list.first, CACHE_WORDS, CACHE_WORDS);
  return bump(self, &self->cache, words);
}

static word *take_large(free_space *self, size_t words) {
  free_entry **link = &self->list.first;
  while (*link && (*link)->words < words + FAULT(EXACT_FIT_REFUSED))
    link = &(*link)->next;
  return *link ? split(self, link, words, CACHE_WORDS).start : NULL;
}

/* There can be very many scraps, so one that is too small is dropped and not looked at again. */
static word *take_scrap(free_space *self, size_t words) {
  free_entry **link = &self->scraps.first;
  while (*link && (*link)->words < words)
    *link = (*link)->next;
  return *link ? split(self, link, words, ENTRY_WORDS).start : NULL;
}

word *free_space_take(free_space *self, size_t words) {
  word *block = words < LARGE_WORDS ? take_small(self, words) : take_large(self, words);
  if (!block && words < CACHE_WORDS && !FAULT(SCRAPS_UNUSED))
    block = take_scrap(self, words);
  return block ? block : bump(self, &self->wilderness, words);
}

void free_space_forget(free_space *self) {
  if (!FAULT(CACHE_SURVIVES_SWEEP))
    self->cache.end = self->cache.start;
  self->list = (entry_list){.end = &self->list.first};
  self->scraps = (entry_list){.end = &self->scraps.first};
}

void free_space_add(free_space *self, chunk gap) {
  if (words_in(gap) < ENTRY_WORDS)
    return;
  entry_list *list = words_in(gap) < CACHE_WORDS ? &self->scraps : &self->list;
  free_entry *entry = (free_entry *)gap.start;
  *entry = (free_entry){*list->end, words_in(gap)};
  *list->end = entry;
  if (!FAULT(FREE_LIST_UNORDERED))
    list->end = &entry->next;
}
