#include "free_space.h"

#include "faults.h"

#define FAULT(name) PART_FAULT(self->host, name)

enum { ENTRY_WORDS = sizeof(free_entry) / sizeof(word) };

static size_t words_in(chunk space) {
  return (size_t)(space.end - space.start);
}

static word *bump(const free_space *self, chunk *from, size_t words) {
  if (words > words_in(*from) + (FAULT("wilderness-overrun") && from == &self->wilderness))
    return NULL;
  word *block = from->start;
  from->start += words;
  return block;
}

static void unlink_entry(entry_list *list, free_entry **link) {
  *link = (*link)->next;
  if (!*link)
    list->end = link;
}

/* Cuts from the entry's end, so that it stays where it is, or takes it all if the rest would
 * be too small for its list. */
static chunk split(const free_space *self, entry_list *list, free_entry **link, size_t words) {
  size_t least = list == &self->scraps ? ENTRY_WORDS : CACHE_WORDS;
  free_entry *entry = *link;
  chunk whole = {(word *)entry, (word *)entry + entry->words};
  size_t rest = entry->words - words;
  if (rest < (FAULT("split-leaves-crumb") ? ENTRY_WORDS : least)) {
    unlink_entry(list, link);
    return whole;
  }
  if (!FAULT("split-keeps-size"))
    entry->words = rest;
  return (chunk){whole.start + rest, whole.end};
}

static word *take_small(free_space *self, size_t words) {
  if (words > words_in(self->cache) && self->list.first)
    self->cache = split(self, &self->list, &self->list.first, CACHE_WORDS);
  return bump(self, &self->cache, words);
}

static word *take_large(free_space *self, size_t words) {
  free_entry **link = &self->list.first;
  while (*link && (*link)->words < words + FAULT("exact-fit-refused"))
    link = &(*link)->next;
  return *link ? split(self, &self->list, link, words).start : NULL;
}

/* There can be very many scraps, so one that is too small is dropped and not looked at again. */
static word *take_scrap(free_space *self, size_t words) {
  free_entry **link = &self->scraps.first;
  while (*link && (*link)->words < words)
    unlink_entry(&self->scraps, link);
  return *link ? split(self, &self->scraps, link, words).start : NULL;
}

word *free_space_take(free_space *self, size_t words) {
  word *block = words < LARGE_WORDS ? take_small(self, words) : take_large(self, words);
  if (!block && words < CACHE_WORDS && !FAULT("scraps-unused"))
    block = take_scrap(self, words);
  return block ? block : bump(self, &self->wilderness, words);
}

void free_space_forget(free_space *self) {
  if (!FAULT("cache-survives-sweep"))
    self->cache.end = self->cache.start;
  self->list = (entry_list){.end = &self->list.first};
  self->scraps = (entry_list){.end = &self->scraps.first};
}

void free_space_create(free_space *self, chunk all, gh_host *host) {
  *self = (free_space){.cache = {all.end, all.end}, .wilderness = all, .host = host};
  free_space_forget(self);
}

/* The gap goes at one of these two links, by its size. */
static void insert(free_space *self, chunk gap, free_entry **in_list, free_entry **in_scraps) {
  if (gap.end == self->wilderness.start) {
    if (!FAULT("wilderness-never-regrows"))
      self->wilderness.start = gap.start;
    return;
  }
  if (words_in(gap) < ENTRY_WORDS)
    return;
  bool is_scrap = words_in(gap) - FAULT("whole-cache-taken-for-scrap") < CACHE_WORDS;
  free_entry **link = is_scrap ? in_scraps : in_list;
  free_entry *entry = (free_entry *)gap.start;
  *entry = (free_entry){*link, words_in(gap)};
  *link = entry;
  entry_list *list = is_scrap ? &self->scraps : &self->list;
  if (list->end == link && !FAULT("free-list-unordered"))
    list->end = &entry->next;
}

void free_space_add(free_space *self, chunk gap) {
  insert(self, gap, self->list.end, self->scraps.end);
}

void free_space_gather(free_space *self, const arena *heap, word *start, block_measure *words_of) {
  word *limit = self->wilderness.start;
  free_space_forget(self);
  for (word *next; (next = arena_next_block(heap, start, limit)) < limit;) {
    free_space_add(self, (chunk){start, next});
    start = next + words_of(next);
  }
  free_space_add(self, (chunk){start, limit});
}

/* Drops the entries that lie in the gap, and returns the link where they were. */
static free_entry **make_way(entry_list *list, chunk gap) {
  free_entry **link = &list->first;
  while (*link && (word *)*link < gap.start)
    link = &(*link)->next;
  while (*link && (word *)*link < gap.end)
    unlink_entry(list, link);
  return link;
}

void free_space_give_back(free_space *self, chunk gap) {
  if (gap.start <= self->cache.start && self->cache.end <= gap.end)
    self->cache.end = self->cache.start;
  insert(self, gap, make_way(&self->list, gap), make_way(&self->scraps, gap));
}
