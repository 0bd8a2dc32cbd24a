/* The kinds of object, one for each way to allocate, and their layouts. */
#include "heap.h"

#include <gc/gc_typed.h>

#include <string.h>

enum {
  MAX_LENGTH = 40,
  HEADER_WORDS = sizeof(object) / sizeof(void *),
  PADDING_WORDS = 1100, /* the fields of a large object begin on its third page */
  FIRST_PAGE_BYTES = 255,
  LINKS = 1 << SHORT_LINK | 1 << LONG_LINK,
};

#define KIND(name_, element_)                                                                      \
  {                                                                                                \
    .name = (name_), .element = (element_), .max_length = MAX_LENGTH,                              \
    .edges = LINKS | 1 << INTERIOR                                                                 \
  }
const gh_kind boehm_kinds[] = {
    [NORMAL] = KIND("normal", "p"),
    [ATOMIC] = {.name = "atomic", .element = "w", .max_length = MAX_LENGTH, .edges = LINKS},
    [TYPED] = KIND("typed", "pw"),
    [TYPED_ARRAY] = KIND("typed-array", "pw"),
    [LARGE] = KIND("large", "p"),
    [OFF_PAGE] = KIND("off-page", "p"),
};

static size_t padding_of(uint32_t kind) {
  return kind == LARGE || kind == OFF_PAGE ? PADDING_WORDS : 0;
}

static size_t words_of(uint32_t kind, uint32_t length) {
  return HEADER_WORDS + padding_of(kind) + length * strlen(boehm_kinds[kind].element);
}

void **boehm_field(object *holder, uint32_t index) {
  return &holder->words[padding_of(holder->kind) + index];
}

/* An off-page object is held only by a pointer to near its start. */
uint64_t boehm_object_bytes(uint32_t kind, uint32_t length) {
  return kind == OFF_PAGE ? FIRST_PAGE_BYTES : words_of(kind, length) * sizeof(void *);
}

/* For this many words, of which every other one is a pointer. Each is made once. */
static GC_descr descriptor_of(size_t words) {
  static const GC_word bitmap[] = {~(GC_word)0 / 3, ~(GC_word)0 / 3};
  static GC_descr descriptors[HEADER_WORDS + 2 * MAX_LENGTH + 1];
  _Static_assert(sizeof descriptors / sizeof *descriptors <= 2 * GC_WORDSZ, "the bitmap is short");
  if (!descriptors[words])
    descriptors[words] = GC_make_descriptor(bitmap, words);
  return descriptors[words];
}

static object *new_object(uint32_t kind, size_t words) {
  size_t bytes = words * sizeof(void *);
  switch (kind) {
  case ATOMIC: {
    void *rubbish = GC_malloc_atomic(bytes);
    return rubbish ? memset(rubbish, 0, bytes) : NULL;
  }
  case TYPED:
    return GC_malloc_explicitly_typed(bytes, descriptor_of(words));
  case TYPED_ARRAY:
    return GC_calloc_explicitly_typed(words / 2, 2 * sizeof(void *), descriptor_of(2));
  case OFF_PAGE:
    return GC_malloc_ignore_off_page(bytes);
  default:
    return GC_malloc(bytes);
  }
}

typedef struct order {
  gh_slot target;
  uint32_t kind;
  uint32_t length;
  gh_node identity;
} order;

static void make(void *argument) {
  const order *wanted = argument;
  object *newborn = new_object(wanted->kind, words_of(wanted->kind, wanted->length));
  if (!newborn)
    return;
  newborn->kind = wanted->kind;
  newborn->identity = wanted->identity;
  boehm_enrol(newborn);
  boehm_set_root(wanted->target, newborn);
}

bool boehm_allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  (void)heap;
  boehm_request(make, &(order){target, kind, length, identity});
  return *boehm_root(target) != NULL;
}
