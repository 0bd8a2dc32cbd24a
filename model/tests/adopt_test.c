#include "testing.h"

#include <ghostheap/collector.h>

/* Adoption calls nothing, so this stands in for a callback of any type. */
static void nothing(void) {
}
#define CALLBACK(name) .name = (__typeof__(sound.name))nothing

static const gh_collector sound = {
    GH_PLUGIN_HEADER,    .name = "mine1.0",    CALLBACK(open), CALLBACK(allocate),
    CALLBACK(load),      CALLBACK(store),      CALLBACK(copy), CALLBACK(collect),
    CALLBACK(peek_root), CALLBACK(peek_field),
};

/* With no cause, it must be adopted. */
static void expect_verdict(const gh_collector *table, const char *cause) {
  gh_error error = {""};
  gh_collector *adopted = gh_collector_adopt(table, "mine.so", &error);
  cr_expect_eq(adopted == NULL, cause != NULL, "%s", cause ? cause : error.message);
  if (cause)
    expect_part(error.message, text_of("error: mine.so: %s", cause));
  gh_collector_free(adopted);
}

#define EXPECT_WITH(field, value, cause)                                                           \
  do {                                                                                             \
    gh_collector table = sound;                                                                    \
    table.field = (value);                                                                         \
    expect_verdict(&table, cause);                                                                 \
  } while (0)
#define EXPECT_WITH_ITEM(list, type, cause, ...)                                                   \
  EXPECT_WITH(list, ((__typeof__(sound.list)){&(const type){__VA_ARGS__}, 1, sizeof(type)}), cause)

Test(adoption, fills_in_the_defaults) {
  const gh_root_set sets[] = {{.name = "statics", .layout = "ppp"}};
  const gh_setting settings[] = {
      {.name = "mode", .choices = (const char *const[]){"a", "b", "c", NULL}}};
  gh_collector table = sound;
  table.root_sets = (__typeof__(table.root_sets))GH_LIST(sets);
  table.settings = (__typeof__(table.settings))GH_LIST(settings);
  gh_error error;
  gh_collector *adopted = gh_collector_adopt(&table, "mine.so", &error);
  cr_assert(adopted, "%s", error.message);
  cr_expect_eq(adopted->kinds.count, 1);
  cr_expect_eq(gh_kind_field_count(adopted->kinds.items, adopted->kinds.items->max_length), 64);
  cr_expect_eq(adopted->root_sets.items->capacity, 3);
  cr_expect_eq(adopted->settings.items->max, 2);
  expect_text(adopted->description, "");
  gh_collector_free(adopted);
}

Test(adoption, reads_no_further_than_an_older_table_or_item_goes) {
  const gh_edge edges[] = {{.name = "next", .weak = true}};
  gh_collector table = sound;
  table.size = offsetof(gh_collector, peek_identity);
  table.peek_color = (__typeof__(table.peek_color))nothing;
  table.edges = (__typeof__(table.edges)){edges, 1, offsetof(gh_edge, weak)};
  gh_error error;
  gh_collector *adopted = gh_collector_adopt(&table, "mine.so", &error);
  cr_assert(adopted, "%s", error.message);
  cr_expect(!adopted->peek_color && !adopted->edges.items->weak);
  expect_text(adopted->edges.items->name, "next");
  gh_collector_free(adopted);
}

Test(adoption, refuses_a_wrong_header) {
  EXPECT_WITH(version, 0, "it was built for plugin interface 0");
  EXPECT_WITH(size, offsetof(gh_collector, peek_identity) - 1, "its table is cut short");
  EXPECT_WITH(size, sizeof sound + 1, "it was built for a later ghostheap");
  EXPECT_WITH(depth, (gh_depth)(GH_DEPTH_GHOST + 1), "its depth is 3");
  EXPECT_WITH(name, NULL, "a collector has no name");
  EXPECT_WITH(name, "../mine", "the collector name '../mine' must start with a letter");
  EXPECT_WITH(name, repeated("x", GH_MAX_NAME), NULL);
  EXPECT_WITH(name, repeated("x", GH_MAX_NAME + 1), "the collector name");
}

#define EXPECT_NEEDED(callback)                                                                    \
  EXPECT_WITH(callback, NULL, "the callback '" #callback "' is missing")

Test(adoption, names_the_callback_that_is_missing) {
  EXPECT_NEEDED(open);
  EXPECT_NEEDED(allocate);
  EXPECT_NEEDED(load);
  EXPECT_NEEDED(store);
  EXPECT_NEEDED(copy);
  EXPECT_NEEDED(collect);
  EXPECT_NEEDED(peek_root);
  EXPECT_NEEDED(peek_field);
  EXPECT_WITH(peek_color, (__typeof__(sound.peek_color))nothing, "the callback 'peek_phase'");
  EXPECT_WITH(offset, (__typeof__(sound.offset))nothing, "the callback 'object_bytes'");
  EXPECT_WITH_ITEM(kinds, gh_kind, "the callback 'store_data'", "box", .head = "pw");
  EXPECT_WITH_ITEM(kinds, gh_kind, "the callback 'peek_entry'", "map", .keyed = true);
  EXPECT_WITH_ITEM(root_sets, gh_root_set, "the callback 'push'", "stack",
                   .frames = (const char *const[]){"p", NULL}, .capacity = 4);
}

Test(adoption, refuses_traits_that_do_not_go_together) {
  EXPECT_WITH(traits, GH_FINALIZES_AGAIN, NULL);
  EXPECT_WITH(traits, GH_FINALIZES_AGAIN | GH_FINALIZES_ONCE, "GH_FINALIZES_AGAIN goes with");
  EXPECT_WITH(prepare, (__typeof__(sound.prepare))nothing, "the callback 'prepare' needs");
}

Test(adoption, refuses_an_unsound_item) {
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind name 'new' is a word of traces", "new");
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind name 'r12' is a word of traces", "r12");
  EXPECT_WITH_ITEM(kinds, gh_kind, "the layout of 'box' has 'x'", "box", .head = "px");
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind 'box' has a min_length", "box", .min_length = 1);
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind 'box' has an edge that", "box", .edges = 1);
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind 'box' has an unknown weakness", "box", .weakness = 4);
  EXPECT_WITH_ITEM(kinds, gh_kind, NULL, "box", .element = "p", .max_length = GH_MAX_FIELDS);
  EXPECT_WITH_ITEM(kinds, gh_kind, "the kind 'box' can have more than", "box", .head = "p",
                   .element = "p", .max_length = GH_MAX_FIELDS);
  EXPECT_WITH_ITEM(edges, gh_edge, NULL, "next", .targets = 1);
  EXPECT_WITH_ITEM(edges, gh_edge, "the edge 'next' leads to a kind that", "next", .targets = 2);
  EXPECT_WITH_ITEM(root_sets, gh_root_set, "the root set 'some' must have either", "some");
  EXPECT_WITH_ITEM(operations, gh_operation, "the operation 'poke' must have either", "poke");
  EXPECT_WITH_ITEM(settings, gh_setting, "the setting 'size' needs", "size", .standard = 1);
  EXPECT_WITH_ITEM(faults, gh_fault, "the fault 'slip' names no invariant", "slip");
}

Test(adoption, refuses_a_list_that_is_too_long_malformed_or_repeats_a_name) {
  const char *names[GH_MAX_DECLARED + 1];
  for (size_t i = 0; i < GH_COUNT_OF(names); i++)
    names[i] = text_of("point%zu", i);
  gh_collector table = sound;
  table.checkpoints = (__typeof__(table.checkpoints))GH_LIST(names);
  expect_verdict(&table, "it declares 33 checkpoints, and the limit is 32");
  table.checkpoints.count--;
  expect_verdict(&table, NULL);
  names[7] = names[3];
  expect_verdict(&table, "the checkpoint 'point3' is declared twice");
  table.checkpoints.item_size = 0;
  expect_verdict(&table, "its list of checkpoints is malformed");
}
