/* The text is made from the JSON, so the two cannot differ. */
#include "report.h"

#include "../report/text.h"
#include "../trace/syntax.h"

#include <inttypes.h>

static json_t *kinds_json(const alphabet *spelt) {
  const gh_collector *collector = spelt->header->collector;
  json_t *kinds = json_array();
  for (size_t i = 0; i < collector->kinds.count; i++) {
    const gh_kind *kind = &collector->kinds.items[i];
    if (spelt->bounds.kinds >> i & 1)
      json_array_append_new(kinds, json_pack("{ss sI sI}", "name", kind->name, "min_length",
                                             (json_int_t)kind->min_length, "max_length",
                                             (json_int_t)longest_length(spelt, kind)));
  }
  return kinds;
}

static json_t *settings_json(const trace_header *header) {
  json_t *settings = json_object();
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    json_object_set_new(settings, setting.name,
                        setting.choices ? json_string(setting.choices[header->settings[i]])
                                        : json_integer((json_int_t)header->settings[i]));
  }
  return settings;
}

static void add_if(json_t *list, bool applies, json_t *text) {
  if (applies)
    json_array_append(list, text);
  json_decref(text);
}

static json_t *left_out_json(const alphabet *spelt) {
  json_t *names = json_array();
  for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
    add_if(names, collector_offers(spelt->header->collector, code) && !is_explored(spelt, code),
           json_string(op_forms[code].name));
  return names;
}

static json_t *operands_json(const alphabet *spelt) {
  const gh_collector *collector = spelt->header->collector;
  uint32_t roots = spelt->bounds.roots;
  json_t *limits = json_array();
  add_if(limits, collector->root_sets.count > 0,
         json_sprintf("root sets are used up to slot %" PRIu32 ", by copies, data and handles",
                      roots - 1));
  add_if(limits, is_explored(spelt, GH_OP_PUSH),
         json_sprintf("a frame is pushed only while slot %" PRIu32 " is unused", roots - 1));
  add_if(limits, is_explored(spelt, GH_OP_PROTECT),
         json_sprintf("a handle's count is at most %d", MOST_NESTING));
  add_if(limits, is_explored(spelt, GH_OP_ENTER),
         json_sprintf("at most %d hazards are entered at once", MOST_NESTING));
  for (gh_opcode code = 0; code < GH_OPCODE_COUNT; code++)
    if (is_explored(spelt, code) && describe_numbers(code))
      json_array_append_new(limits, json_string(describe_numbers(code)));
  return limits;
}

static json_t *bounds_json(const terrain *ground) {
  const alphabet *spelt = ground->alphabet;
  return json_pack("{sI sI so so so so ss}", "cells", (json_int_t)spelt->bounds.cells, "roots",
                   (json_int_t)spelt->bounds.roots, "kinds", kinds_json(spelt), "settings",
                   settings_json(spelt->header), "left_out", left_out_json(spelt), "operands",
                   operands_json(spelt), "merge", merging_names[ground->merging]);
}

json_t *exploration_json(const terrain *ground, const extent *reached) {
  return json_pack("{sI sb sI sI so}", "states", (json_int_t)reached->states, "complete",
                   reached->complete, "depth", (json_int_t)reached->depth, "beyond",
                   (json_int_t)reached->beyond, "bounds", bounds_json(ground));
}

static void print_kind(FILE *out, const json_t *kind) {
  json_int_t least = json_integer_value(json_object_get(kind, "min_length"));
  json_int_t most = json_integer_value(json_object_get(kind, "max_length"));
  fputs(json_string_value(json_object_get(kind, "name")), out);
  if (most > 0)
    fprintf(out, " of length %lld", least);
  if (most > least)
    fprintf(out, " to %lld", most);
}

static void print_value(FILE *out, const json_t *value) {
  if (json_is_object(value))
    print_kind(out, value);
  else if (json_is_string(value))
    fputs(json_string_value(value), out);
  else
    fprintf(out, "%lld", json_integer_value(value));
}

/* Each item has a line of its own, unless they are to be joined. */
static void print_list(FILE *out, const char *label, const json_t *list, bool joined) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (joined && i > 0)
      fputs(", ", out);
    else
      fprintf(out, "\n  %-13s", i == 0 ? label : "");
    print_value(out, json_array_get(list, i));
  }
}

static void print_method(FILE *out, const terrain *ground) {
  const char *obstacle = gh_saving_obstacle(ground->alphabet->header->collector);
  fprintf(out, "\n  %-13s", "merged");
  if (ground->merging == MERGE_NONE)
    fprintf(out, "nothing: each sequence is replayed%s%s\n", obstacle ? ", because " : "",
            obstacle ? obstacle : "");
  else
    fprintf(out, "states that differ only in node names%s\n",
            ground->merging == MERGE_ROOTS ? " or in the order of the registers" : "");
}

void print_bounds(FILE *out, const terrain *ground) {
  const alphabet *spelt = ground->alphabet;
  json_t *all = bounds_json(ground);
  fprintf(out, "Exploring %s with at most %" PRIu32 " object%s and %" PRIu32 " root%s",
          spelt->header->collector->name, spelt->bounds.cells, spelt->bounds.cells == 1 ? "" : "s",
          spelt->bounds.roots, spelt->bounds.roots == 1 ? "" : "s");
  print_list(out, "kinds", json_object_get(all, "kinds"), false);
  fprintf(out, "\n  %-13s", "settings");
  const char *separator = "";
  const char *name;
  json_t *value;
  json_object_foreach(json_object_get(all, "settings"), name, value) {
    fprintf(out, "%s%s ", separator, name);
    print_value(out, value);
    separator = ", ";
  }
  print_list(out, "operands", json_object_get(all, "operands"), false);
  print_list(out, "left out", json_object_get(all, "left_out"), true);
  print_method(out, ground);
  fflush(out);
  json_decref(all);
}

void print_extent(FILE *out, const extent *reached) {
  fprintf(out, "%s: %" PRIu64 " state%s, %s %" PRIu64 ".\n",
          reached->complete ? "The state space is complete" : "Not complete", reached->states,
          reached->states == 1 ? "" : "s",
          reached->complete ? "the last at depth" : "and every sequence to depth", reached->depth);
  if (!reached->complete)
    fputs("A greater --depth goes further.\n", out);
  if (reached->beyond > 0)
    fprintf(out, "It did not go on after %" PRIu64 " operations that made too many objects.\n",
            reached->beyond);
}

void show_extent(const account *books, const extent *reached) {
  show_status(books, "depth %" PRIu64 ", %" PRIu64 " states, %" PRIu64 " operations",
              reached->depth, reached->states, books->tally.counts[GH_COUNT_OPERATIONS]);
}
