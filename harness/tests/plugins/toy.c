/* A mark-sweep collector and its adapter as a user would write them, at graph depth, with bugs to
 * switch on. Its objects are in lent memory or, if ON_MALLOC is defined, in the C library's. */
#include <ghostheap/ghost.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef MORE_TRAITS
#define MORE_TRAITS 0
#endif

enum {
  CRASHES,
  HANGS,
  EXITS,
  ABORTS,
  OVERRUNS_SPACE,
  OVERRUNS_BLOCK,
  WRITES_TO_FREED,
  FREES_TWICE,
  LOSES_OBJECT,
  LEAKS,
  OPEN_FAILS,
  OPEN_CRASHES,
  GIVES_UP,
  WEARS_OUT,
  FAILS_LATE,
  TWO_BUGS,
  SCRIBBLES_AND_ABORTS,
  SCRIBBLES_AND_HANGS,
  DAWDLES,
  SCRIBBLES_AND_TIRES,
  COUNTS_IN_A_GUARD,
};

static const gh_fault faults[] = {
    {"crashes", "marking an object that points to itself crashes", {"Crash"}},
    {"hangs", "marking an object that points to itself never ends", {"Hang"}},
    {"exits", "marking an object that points to itself exits with success", {"Crash"}},
    {"aborts", "marking an object that points to itself fails an assertion", {"Crash"}},
    {"overruns-space", "a collection writes past the last root", {"Crash"}},
    {"overruns-block", "a new object has one field too many cleared", {"StrayWrite"}},
    {"writes-to-freed", "a mark is cleared after the object is freed", {"StrayWrite"}},
    {"frees-twice", "the sweep frees an object twice", {"BadFree"}},
    {"loses-object", "marking follows only the first field", {"ObjInv"}},
    {"leaks", "the sweep frees nothing", {"Effective"}},
    {"open-fails", "open returns NULL", {"Crash"}},
    {"open-crashes", "open aborts", {"Crash"}},
    {"gives-up", "the adapter cannot collect", {"Crash"}},
    {"wears-out", "the tenth heap of a process aborts", {"Crash"}},
    {"fails-late", "a heap with a rare history aborts", {"Crash"}},
    {"two-bugs", "a load of nil and a collection of garbage both abort", {"Crash"}},
    {"scribbles-and-aborts",
     "a copy writes before the heap, and a store then aborts",
     {"StrayWrite"}},
    {"scribbles-and-hangs",
     "a copy writes before the heap, and a store then hangs",
     {"StrayWrite"}},
    {"dawdles", "a collection takes a fifth of a second", {"Hang"}},
    {"scribbles-and-tires",
     "a late copy writes before the heap, and the process is slow from then on",
     {"StrayWrite"}},
    {"counts-in-a-guard", "each copy flips a bit before the heap", {"StrayWrite"}},
};

#define FAULT(name) GH_FAULT(heap->host, name)

typedef struct object object;
struct object {
  object *next;
  gh_node identity;
  uint32_t length;
  bool marked;
  object *fields[];
};

typedef struct toy_heap {
  gh_host *host;
  object **roots;
  object *objects;
  uint32_t history;
  uint32_t copies;
  bool scribbled;
} toy_heap;

#ifdef ON_MALLOC
static void *obtain(gh_host *host, size_t bytes) {
  (void)host;
  return malloc(bytes);
}

static void release(gh_host *host, void *block) {
  (void)host;
  free(block);
}

static void close_heap(void *self) {
  toy_heap *heap = self;
  for (object *dead; (dead = heap->objects); free(dead))
    heap->objects = dead->next;
  free(heap);
}
#else
static void *obtain(gh_host *host, size_t bytes) {
  return host->reallocate(host, NULL, bytes);
}

static void release(gh_host *host, void *block) {
  host->reallocate(host, block, 0);
}
#endif

static void abort_if(bool broken, const char *message) {
  if (!broken)
    return;
  fputs(message, stderr);
  abort();
}

static void *open_heap(gh_host *host) {
  static int heaps;
  abort_if(GH_FAULT(host, OPEN_CRASHES), "toy: no heap today\n");
  abort_if(GH_FAULT(host, WEARS_OUT) && ++heaps == 10, "toy: worn out\n");
  if (GH_FAULT(host, OPEN_FAILS))
    return NULL;
  toy_heap *heap = obtain(host, sizeof *heap);
  *heap = (toy_heap){host, host->reserve(host, host->register_count * sizeof(object *))};
  return heap;
}

static bool allocate(void *self, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind;
  toy_heap *heap = self;
  object *fresh = obtain(heap->host, sizeof *fresh + length * sizeof(object *));
  *fresh = (object){heap->objects, identity, length};
  for (uint32_t i = 0; i < length + FAULT(OVERRUNS_BLOCK); i++)
    fresh->fields[i] = NULL;
  heap->roots[target] = heap->objects = fresh;
  heap->history = (heap->history + length + target + 1) * 0x9e3779b1;
  abort_if(FAULT(FAILS_LATE) && identity > 8 && heap->history >> 17 == 0, "toy: unlucky\n");
  return true;
}

static void load(void *self, gh_slot target, gh_place place) {
  toy_heap *heap = self;
  heap->roots[target] = heap->roots[place.slot]->fields[place.index];
  abort_if(FAULT(TWO_BUGS) && !heap->roots[target], "toy: loaded nil\n");
}

static void store(void *self, gh_place place, gh_slot source) {
  toy_heap *heap = self;
  abort_if(FAULT(SCRIBBLES_AND_ABORTS) && heap->scribbled, "toy: damaged\n");
  while (FAULT(SCRIBBLES_AND_HANGS) && heap->scribbled)
    pause();
  heap->roots[place.slot]->fields[place.index] = heap->roots[source];
}

static void copy(void *self, gh_slot target, gh_slot source) {
  toy_heap *heap = self;
  heap->roots[target] = heap->roots[source];
  if (FAULT(COUNTS_IN_A_GUARD))
    ((unsigned char *)heap->roots)[-1] ^= 1;
  static bool is_tired;
  bool tires = FAULT(SCRIBBLES_AND_TIRES) && ++heap->copies == 200;
  if ((is_tired |= tires))
    usleep(20000);
  heap->scribbled = FAULT(SCRIBBLES_AND_ABORTS) || FAULT(SCRIBBLES_AND_HANGS) || tires;
  if (heap->scribbled)
    heap->roots[-1] = NULL;
}

static void meet_cycle(const toy_heap *heap) {
  if (FAULT(CRASHES))
    raise(SIGSEGV);
  while (FAULT(HANGS))
    pause();
  if (FAULT(EXITS))
    exit(EXIT_SUCCESS);
  abort_if(FAULT(ABORTS), "toy: assertion failed \xff\x1b[2J\n");
}

static void mark(toy_heap *heap, object *reached) {
  if (!reached || reached->marked)
    return;
  reached->marked = true;
  for (uint32_t i = 0; i < reached->length && !(FAULT(LOSES_OBJECT) && i > 0); i++) {
    if (reached->fields[i] == reached)
      meet_cycle(heap);
    mark(heap, reached->fields[i]);
  }
}

static void destroy(toy_heap *heap, object *dead) {
  abort_if(FAULT(TWO_BUGS), "toy: found garbage\n");
  heap->host->destroyed(heap->host, dead->identity);
  release(heap->host, dead);
#ifndef ON_MALLOC
  if (FAULT(WRITES_TO_FREED))
    dead->marked = false;
  if (FAULT(FREES_TWICE))
    release(heap->host, dead);
#endif
}

static void collect(void *self) {
  toy_heap *heap = self;
  if (FAULT(GIVES_UP))
    heap->host->give_up(heap->host, "the moon is full");
  if (FAULT(DAWDLES))
    usleep(200000);
  if (FAULT(OVERRUNS_SPACE))
    heap->roots[heap->host->register_count] = NULL;
  for (gh_slot slot = 0; slot < heap->host->register_count; slot++)
    mark(heap, heap->roots[slot]);
  for (object **link = &heap->objects, *next; (next = *link);) {
    if (next->marked || FAULT(LEAKS)) {
      next->marked = false;
      link = &next->next;
    } else {
      *link = next->next;
      destroy(heap, next);
    }
  }
}

static gh_view view_of(const object *seen) {
  return (gh_view){.address = (uintptr_t)seen};
}

static gh_view peek_root(void *heap, gh_slot slot) {
  return view_of(((toy_heap *)heap)->roots[slot]);
}

static gh_view peek_field(void *heap, gh_view holder, gh_access access, uint32_t index) {
  (void)heap, (void)access;
  return view_of(((object *)holder.address)->fields[index]);
}

GH_PLUGIN = {
    GH_PLUGIN_HEADER,
    .name = "toy",
    .traits = GH_NON_MOVING | GH_REPORTS_FREES | MORE_TRAITS,
    .faults = GH_LIST(faults),
    .open = open_heap,
#ifdef ON_MALLOC
    .close = close_heap,
#endif
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = collect,
    .peek_root = peek_root,
    .peek_field = peek_field,
};
