/* The checker that a runtime's author would write in an afternoon. It makes the operations of
 * `check --live N` on a tree, through an adapter, and after each it walks the heap beside a shadow
 * graph. It sees a wrong root, field, edge or entry, and a reachable object that was freed.
 *
 *     plain_walk PLUGIN OBJECTS SECONDS     prints checked operations a second */
#include <ghostheap/plugin.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRESH, LEFT, RIGHT, FIRST = 8, MOST_OBJECTS = 1000, MOST_SETTINGS = 64 };
/* An identity is used again only long after its object has gone. */
enum { NODES = 1 << 14 };

typedef struct shadow {
  gh_node fields[2];
  bool is_freed;
  uint64_t seen_at;
  uintptr_t address;
} shadow;

/* What stands before each block. */
typedef struct label {
  _Alignas(16) gh_node owner;
} label;

static const gh_collector *collector;
static void *heap;
static gh_slot nil;
static uint32_t kind;
static uint32_t length;
static gh_node roots[FIRST + MOST_OBJECTS + 1];
static shadow nodes[NODES];
static gh_view waiting[NODES];
static gh_node waiting_nodes[NODES];
static size_t waiting_count;
static uint64_t operations;

static void require(bool holds, const char *complaint) {
  if (holds)
    return;
  fprintf(stderr, "plain_walk: %s\n", complaint);
  exit(EXIT_FAILURE);
}

static void destroyed(gh_host *host, gh_node identity) {
  (void)host;
  nodes[identity].is_freed = true;
}

static void *reallocate(gh_host *host, void *block, size_t bytes) {
  label *before = block ? (label *)block - 1 : NULL;
  gh_node owner = before ? before->owner : 0;
  if (bytes == 0) {
    destroyed(host, owner);
    free(before);
    return NULL;
  }
  label *after = realloc(before, sizeof *after + bytes);
  require(after, "out of memory");
  after->owner = owner;
  return after + 1;
}

static void *reserve(gh_host *host, size_t bytes) {
  (void)host;
  return calloc(1, bytes);
}

static void watch(gh_host *host, const void *block, gh_node identity) {
  (void)host;
  ((label *)block - 1)->owner = identity;
}

static bool never(gh_host *host) {
  (void)host;
  return false;
}

static void meet(gh_view seen, gh_node expected) {
  shadow *node = &nodes[expected];
  if (expected == 0 || node->seen_at == operations) {
    require(seen.address == node->address, "a pointer is wrong");
    return;
  }
  require(!node->is_freed, "a reachable object was freed");
  require(collector->peek_identity ? collector->peek_identity(heap, seen) == expected
                                   : !node->address || seen.address == node->address,
          "a pointer leads to another object");
  node->seen_at = operations;
  node->address = seen.address;
  waiting[waiting_count] = seen;
  waiting_nodes[waiting_count++] = expected;
}

static void visit(gh_view object, gh_node node) {
  const gh_kind *layout = &collector->kinds.items[kind];
  for (uint32_t field = 0; field < 2; field++)
    meet(collector->peek_field(heap, object, GH_FIELD, field), nodes[node].fields[field]);
  for (uint32_t edge = 0; edge < collector->edges.count; edge++)
    if (layout->edges >> edge & 1)
      meet(collector->peek_field(heap, object, GH_EDGE, edge),
           collector->edges.items[edge].required ? node : 0);
  require(!layout->keyed || !collector->peek_entry(heap, object, &(gh_view){0}, &(gh_view){0}),
          "an object has an entry");
}

static void walk(void) {
  operations++;
  waiting_count = 0;
  for (gh_slot slot = 0; slot <= nil; slot++)
    meet(collector->peek_root(heap, slot), roots[slot]);
  for (size_t i = 0; i < waiting_count; i++)
    visit(waiting[i], waiting_nodes[i]);
  if (collector->end_peeks)
    collector->end_peeks(heap);
}

static void copy(gh_slot target, gh_slot source) {
  collector->copy(heap, target, source);
  roots[target] = roots[source];
  walk();
}

static void make(gh_slot target) {
  static gh_node latest;
  collector->copy(heap, target, nil);
  do
    latest = latest % (NODES - 1) + 1;
  while (nodes[latest].seen_at + NODES / 2 > operations && nodes[latest].seen_at > 0);
  nodes[roots[target] = latest] = (shadow){0};
  require(collector->allocate(heap, target, kind, length, latest), "the heap is full");
  walk();
}

static void load(gh_slot target, gh_slot holder, uint32_t field) {
  collector->load(heap, target, (gh_place){holder, GH_FIELD, field});
  roots[target] = nodes[roots[holder]].fields[field];
  walk();
}

static void store(gh_slot holder, uint32_t field, gh_slot source) {
  collector->store(heap, (gh_place){holder, GH_FIELD, field}, source);
  nodes[roots[holder]].fields[field] = roots[source];
  walk();
}

static void link_from_parent(gh_slot slot, gh_slot source) {
  gh_slot parent = FIRST + (slot - FIRST - 1) / 2;
  if (slot > FIRST)
    store(parent, nodes[roots[parent]].fields[0] != roots[slot], source);
}

static void replace(gh_slot slot) {
  make(FRESH);
  for (uint32_t field = 0; field < 2; field++) {
    load(LEFT, slot, field);
    store(FRESH, field, LEFT);
  }
  link_from_parent(slot, FRESH);
  copy(slot, FRESH);
}

static void swap_children(gh_slot slot) {
  load(LEFT, slot, 0);
  load(RIGHT, slot, 1);
  store(slot, 0, RIGHT);
  store(slot, 1, LEFT);
}

static bool choose_kind(void) {
  for (kind = 0; kind < collector->kinds.count; kind++) {
    const gh_kind *layout = &collector->kinds.items[kind];
    bool is_pair = layout->head && strcmp(layout->head, "pp") == 0;
    bool is_array = !layout->head && layout->element && strcmp(layout->element, "p") == 0;
    length = is_pair ? 0 : 2;
    if (!layout->weakness && (is_pair || is_array))
      return true;
  }
  return false;
}

static void open_heap(uint32_t objects) {
  static uint64_t settings[MOST_SETTINGS];
  static gh_host host = {.fault = GH_NO_FAULT,
                         .settings = settings,
                         .reallocate = reallocate,
                         .reallocate_surely = reallocate,
                         .reserve = reserve,
                         .watch = watch,
                         .destroyed = destroyed,
                         .refuses = never,
                         .urges_collection = never};
  for (size_t i = 0; i < collector->settings.count; i++)
    settings[i] = collector->settings.items[i].standard +
                  collector->settings.items[i].per_live_object * objects;
  nil = FIRST + objects;
  host.register_count = nil + 1;
  if (collector->prepare)
    collector->prepare();
  heap = collector->open(&host);
  for (gh_slot slot = FIRST; slot < nil; slot++) {
    make(FRESH);
    link_from_parent(slot, FRESH);
    copy(slot, FRESH);
  }
}

static double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  require(argc == 4, "it takes PLUGIN OBJECTS SECONDS");
  void *library = dlopen(argv[1], RTLD_NOW);
  collector = library ? dlsym(library, "gh_plugin") : NULL;
  uint32_t objects = (uint32_t)strtoul(argv[2], NULL, 10);
  require(collector && choose_kind(), "that is no plugin with a kind of two pointers");
  require(objects > 0 && objects <= MOST_OBJECTS, "it takes up to 1,000 objects");
  open_heap(objects);
  uint64_t before = operations;
  uint32_t luck = 1;
  double start = seconds_now();
  while (seconds_now() - start < strtod(argv[3], NULL)) {
    for (uint32_t round = 0; round < 2 * objects; round++) {
      luck = luck * 1664525 + 1013904223;
      (round % 2 ? replace : swap_children)(FIRST + (luck >> 8) % objects);
    }
    collector->collect(heap);
    walk();
  }
  printf("%.0f\n", (double)(operations - before) / (seconds_now() - start));
}
