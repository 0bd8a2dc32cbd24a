#include "puppet.h"

#include "../trace/read.h"
#include "testing.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { FIELDS = 2, EDGES = 4, KEY = FIELDS + EDGES, VALUE, WORDS, MOST = 32 };

static struct {
  gh_host *host;
  const char *script;
  uintptr_t roots[MOST];
  uintptr_t words[MOST][WORDS];
  gh_color colors[MOST];
  gh_phase phase;
  gh_node dying;
} self;

static uintptr_t address_of(uint64_t identity) {
  return identity * sizeof(uintptr_t);
}

static uintptr_t *words_of(uintptr_t address) {
  return self.words[address / sizeof(uintptr_t)];
}

static bool accept(const char *verb) {
  self.script += strspn(self.script, " #,");
  bool found = strncmp(self.script, verb, strlen(verb)) == 0;
  self.script += found ? strlen(verb) : 0;
  return found;
}

static uint32_t number(void) {
  char *end;
  uint32_t value = (uint32_t)strtoul(self.script, &end, 10);
  self.script = end;
  return value;
}

/* The operations of a finalizer have no script of their own. */
static void finalize(gh_node identity) {
  const char *rest = self.script;
  self.script = "";
  self.dying = identity;
  self.host->finalize(self.host, identity);
  self.script = rest;
}

static bool obey_one(void) {
  if (accept("finalize")) {
    finalize(number());
  } else if (accept("free")) {
    self.host->destroyed(self.host, number());
  } else if (accept("clear")) {
    uintptr_t *words = self.words[number()];
    words[number()] = 0;
  } else if (accept("forget")) {
    memset(&self.words[number()][KEY], 0, 2 * sizeof(uintptr_t));
  } else if (accept("color")) {
    gh_color *color = &self.colors[number()];
    *color = (gh_color)number();
  } else if (accept("phase")) {
    self.phase = (gh_phase)number();
  } else if (accept("borrow")) {
    void *block = self.host->reallocate_surely(self.host, NULL, 1);
    cr_assert(block);
    self.host->reallocate(self.host, block, 0);
  } else if (accept("leak")) {
    self.host->reallocate(self.host, NULL, 1);
  } else {
    return false;
  }
  return true;
}

static void obey(void *heap) {
  (void)heap;
  while (obey_one()) {
  }
  accept("next");
}

static bool fails(void) {
  if (accept("request"))
    return self.host->refuses(self.host);
  if (!accept("error"))
    return false;
  self.host->fail(self.host, (gh_error_kind)number());
  return true;
}

static void *open_heap(gh_host *host) {
  const char *script = self.script;
  memset(&self, 0, sizeof self);
  self.host = host;
  self.script = script;
  obey(NULL);
  return fails() ? NULL : &self;
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)kind, (void)length;
  if (fails())
    return false;
  obey(heap);
  self.roots[target] = address_of(identity);
  return true;
}

static uintptr_t *word_at(uintptr_t holder, gh_access access, uint32_t index) {
  return &words_of(holder)[access == GH_KEY ? VALUE : access == GH_EDGE ? FIELDS + index : index];
}

static void load(void *heap, gh_slot target, gh_place place) {
  self.roots[target] = *word_at(self.roots[place.slot], place.access, place.index);
  obey(heap);
}

static void store(void *heap, gh_place place, gh_slot source) {
  if (!fails())
    *word_at(self.roots[place.slot], place.access, place.index) = self.roots[source];
  if (place.access == GH_KEY)
    words_of(self.roots[place.slot])[KEY] = self.roots[source] ? self.roots[place.index] : 0;
  obey(heap);
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  self.roots[target] = self.roots[source];
  obey(heap);
}

static bool step(void *heap) {
  obey(heap);
  return self.phase == GH_IDLE;
}

static gh_view peek_root(void *heap, gh_slot slot) {
  (void)heap;
  return (gh_view){.address = self.roots[slot]};
}

static gh_view peek_field(void *heap, gh_view object, gh_access access, uint32_t index) {
  (void)heap;
  return (gh_view){.address = *word_at(object.address, access, index)};
}

static bool peek_entry(void *heap, gh_view object, gh_view *key, gh_view *value) {
  (void)heap;
  bool is_first = key->address == 0;
  key->address = words_of(object.address)[KEY];
  value->address = words_of(object.address)[VALUE];
  return is_first && key->address != 0;
}

static gh_color peek_color(void *heap, gh_view object) {
  (void)heap;
  return self.colors[object.address / sizeof(uintptr_t)];
}

static gh_phase peek_phase(void *heap) {
  (void)heap;
  return self.phase;
}

static void weaken(void *heap, gh_slot object, uint32_t weakness) {
  (void)heap, (void)object, (void)weakness;
}

/* With `error`, it gives up early. */
static void load_key(void *heap, gh_slot target, gh_slot holder, uint32_t which) {
  self.roots[target] = which == 0 && !accept("error") ? words_of(self.roots[holder])[KEY] : 0;
  obey(heap);
}

static void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  (void)heap, (void)object, (void)identity;
}

static void revive(void *heap, gh_slot target) {
  (void)heap;
  self.roots[target] = address_of(self.dying);
}

static const gh_kind kinds[] = {
    {"object", "pp", .edges = (1 << EDGES) - 1, .keyed = true, .changes_weakness = true},
    {"plain", "pp", .unfinalizable = true}};
gh_edge puppet_edges[EDGES] = {{"weak", .weak = true},
                               {"short", .weak = true, .cleared = GH_CLEARED_FIRST},
                               {"long", .weak = true, .cleared = GH_CLEARED_LAST},
                               {"meta", .cancels_finalizer = true}};
static const gh_operation operations[] = {
    {"redirected", .store = store, .accesses = 1 << GH_FIELD, .may_fail = true}};

gh_collector puppet = {
    GH_PLUGIN_HEADER,
    .name = "puppet",
    .traits = GH_NON_MOVING | GH_REPORTS_FREES | GH_EPHEMERONS | GH_FALLIBLE,
    .kinds = GH_LIST(kinds),
    .edges = GH_LIST(puppet_edges),
    .operations = GH_LIST(operations),
    .open = open_heap,
    .allocate = allocate,
    .load = load,
    .store = store,
    .copy = copy,
    .collect = obey,
    .step = step,
    .peek_root = peek_root,
    .peek_field = peek_field,
    .peek_entry = peek_entry,
    .peek_color = peek_color,
    .peek_phase = peek_phase,
    .weaken = weaken,
    .load_key = load_key,
    .attach_finalizer = attach_finalizer,
    .revive = revive,
    .shutdown = obey,
};

static void perform_lines(gh_checker *checker, const gh_log *log, const trace *given,
                          const char *lines) {
  GH_EACH (op, given->ops) {
    size_t length = strcspn(lines, "\n");
    size_t script = strcspn(lines, "#\n");
    self.script = text_of("%.*s", (int)(length - script), lines + script);
    bool applies = !accept("skipped");
    cr_assert_eq(gh_checker_applies(checker, op), applies, "whether %.*s applies", (int)length,
                 lines);
    if (applies)
      gh_checker_perform(checker, op);
    if (log->status != GH_HELD)
      return;
    cr_assert(accept("") && !*self.script, "'%s' was not obeyed", self.script);
    lines += length + 1;
  }
}

gh_log puppet_log;

const char *verdict_on(const char *ops) {
  gh_error error;
  gh_source source;
  trace given = {0};
  mention expected;
  const char *path = save("a.trace", text_of("ghostheap-trace 1\ncollector puppet\n%s", ops));
  gh_collector *collector = gh_collector_adopt(&puppet, "puppet", &error);
  const gh_spec *spec =
      dlsym(dlopen(BUILD_DIR "/" GHOSTHEAP_LIBRARY "/specs/core.so", RTLD_NOW), GH_SPEC_SYMBOL);
  cr_assert(collector && spec && gh_source_read(&source, path, MAX_TRACE_BYTES, &error) &&
                read_trace(&source, collector, &given, &expected, &error),
            "%s", error.message);
  puppet_log.tally = (gh_tally){0};
  gh_checker_options options = {.register_count = register_count_of(&given.header)};
  gh_checker *checker = gh_checker_create(collector, spec, options, &puppet_log);
  self.script = "";
  gh_checker_start(checker, NULL, GH_NO_FAULT, true);
  perform_lines(checker, &puppet_log, &given, ops);
  cr_assert_neq(puppet_log.status, GH_BROKEN, "%s", puppet_log.error.message);
  gh_checker_free(checker);
  gh_collector_free(collector);
  gh_source_free(&source);
  trace_free(&given);
  return puppet_log.status == GH_HELD ? "held" : text_of("%s", puppet_log.failure.invariant);
}

static void expect_verdict(const char *ops, const char *wanted) {
  const char *found = verdict_on(ops);
  cr_expect_str_eq(found, wanted, "%s, not %s:\n%s", found, wanted, ops);
}

void expect_neighbours(const char *start, const char *legal, const char *illegal,
                       const char *invariant) {
  expect_verdict(text_of("%s%s\n", start, legal), "held");
  expect_verdict(text_of("%s%s\n", start, illegal), invariant);
}
