/* Small programs on the collectors proper, built with GH_NO_GHOST. The host is NULL, so a ghost
 * call or a test for a fault that was left in the code would crash. */
#include "runtime.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(standalone, .timeout = 60);

#define TEST_BOTH(name, words)                                                                     \
  static void name(runtime *self);                                                                 \
  Test(standalone, cheney_##name) {                                                                \
    run(name, CHENEY, words);                                                                      \
  }                                                                                                \
  Test(standalone, marksweep_##name) {                                                             \
    run(name, MARKSWEEP, words);                                                                   \
  }                                                                                                \
  static void name(runtime *self)

static void run(void (*program)(runtime *self), algorithm chosen, size_t words) {
  runtime *self = runtime_create(chosen, words);
  program(self);
  runtime_free(self);
}

typedef struct node {
  void *left;
  uint64_t value;
  void *right;
} node;

enum { NODE_WORDS = 5 };

static const descriptor node_type = {.record_bytes = sizeof(node), .pointers = {MAP_DENSE, {0x5}}};
static const descriptor string_type = {.rank = 1, .record_bytes = 1, .is_string = true};
static const descriptor cube_type = {.rank = 3, .record_bytes = 8};

static node *fields_of(void *reference) {
  return object_records(reference);
}

static object *new_node(runtime *self, uint64_t value) {
  object *fresh = runtime_allocate(self, &node_type, NULL);
  if (fresh) {
    fields_of(fresh)->value = value;
    *object_hash(fresh) = ~value;
  }
  return fresh;
}

enum { BUILD_SITE = 0x1000 };

/* Keeps the parent in a frame while the children are made, since either may move or free it. */
static object *build_tree(runtime *self, uint64_t number, int depth) {
  union {
    frame frame;
    void *words[3];
  } own = {.frame = {self->roots.top_frame, BUILD_SITE + 1}};
  void **parent = &own.words[2];
  *parent = new_node(self, number);
  cr_assert_not_null(*parent);
  self->roots.top_frame = &own.frame;
  for (uint64_t side = 0; side < 2 && depth > 0; side++) {
    object *child = build_tree(self, 2 * number + side, depth - 1);
    *(side ? &fields_of(*parent)->right : &fields_of(*parent)->left) = child;
  }
  self->roots.top_frame = own.frame.caller;
  return *parent;
}

/* How many nodes have the value and the hash that their place calls for. */
static size_t count_sound_nodes(object *tree, uint64_t number) {
  if (!tree || fields_of(tree)->value != number || *object_hash(tree) != ~number)
    return 0;
  return 1 + count_sound_nodes(fields_of(tree)->left, 2 * number) +
         count_sound_nodes(fields_of(tree)->right, 2 * number + 1);
}

TEST_BOTH(keeps_one_tree_while_many_come_and_go, 2000) {
  call_site sites[] = {{BUILD_SITE, {MAP_SPARSE, {1}}}, {BUILD_SITE + 1, {MAP_SPARSE, {1}}}};
  self->roots.call_sites = sites;
  self->roots.call_site_count = compress_call_sites(sites, 2, NULL);
  cr_assert_eq(self->roots.call_site_count, 1);
  self->globals[0] = build_tree(self, 1, 6);
  for (int i = 0; i < 200; i++)
    cr_assert_eq(count_sound_nodes(build_tree(self, 1, 5), 1), 63);
  cr_assert_eq(count_sound_nodes(self->globals[0], 1), 127);
}

TEST_BOTH(keeps_a_string_by_a_pointer_past_its_end, 100) {
  static const char text[] = "eleven long";
  static int outside;
  cr_assert_not_null(new_node(self, 0));
  object *string = runtime_allocate(self, &string_type, (uint32_t[]){sizeof text - 1});
  self->globals[0] = (char *)memcpy(object_records(string), text, sizeof text - 1) + sizeof text;
  self->globals[1] = &outside;
  cr_assert_eq(self->globals[0], block_of(string) + object_words(string));
  for (uint64_t i = 0; i < 100; i++)
    cr_assert_not_null(new_node(self, i));
  cr_assert_str_eq((char *)self->globals[0] - sizeof text, text);
  cr_assert_eq(self->globals[1], &outside);
}

/* Each link also has a leaf. Stops at `most` links, or when the heap is full. */
static uint64_t build_chain(runtime *self, uint64_t most) {
  uint64_t length = 0;
  for (; length < most; length++) {
    self->globals[1] = new_node(self, length);
    object *link = new_node(self, length);
    if (!link)
      break;
    fields_of(link)->left = self->globals[1];
    fields_of(link)->right = self->globals[0];
    self->globals[0] = link;
  }
  self->globals[1] = NULL;
  return length;
}

static bool is_chain(object *link, uint64_t length) {
  for (; link && length > 0; link = fields_of(link)->right)
    if (fields_of(fields_of(link)->left)->value != --length)
      return false;
  return !link && length == 0;
}

TEST_BOTH(recovers_from_a_full_heap, (size_t)100 * NODE_WORDS) {
  cr_assert_eq(build_chain(self, UINT64_MAX), 50);
  cr_assert(is_chain(self->globals[0], 50));
  self->globals[0] = NULL;
  cr_assert_eq(build_chain(self, UINT64_MAX), 50);
}

TEST_BOTH(reuses_the_room_between_survivors, (size_t)100 * NODE_WORDS) {
  cr_assert_eq(build_chain(self, UINT64_MAX), 50);
  for (object *link = self->globals[0]; link; link = fields_of(link)->right)
    fields_of(link)->left = NULL;
  cr_assert_eq(build_chain(self, UINT64_MAX), 25);
}

/* Recursion would overrun the C stack here, and a search of the heap for each link the timeout. */
TEST_BOTH(collects_a_chain_of_a_million_objects, (size_t)1000000 * NODE_WORDS) {
  cr_assert_eq(build_chain(self, 500000), 500000);
  runtime_collect(self);
  cr_assert_null(new_node(self, 0));
  cr_assert(is_chain(self->globals[0], 500000));
}

TEST_BOTH(refuses_an_array_whose_length_overflows, 100) {
  cr_assert_null(runtime_allocate(self, &cube_type, (uint32_t[]){1U << 16, 1U << 16, 1}));
  cr_assert_null(runtime_allocate(self, &cube_type, (uint32_t[]){1U << 31, 1U << 31, 4}));
  object *empty = runtime_allocate(self, &cube_type, (uint32_t[]){1U << 31, 1U << 31, 0});
  cr_assert_not_null(empty);
  cr_assert_eq(object_length(empty), 0);
}
