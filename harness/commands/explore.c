#include "commands.h"

#include "../explore/report.h"
#include "../report/text.h"
#include "../system/bulk.h"
#include "../trace/syntax.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEAP_SETTING "cells"

enum { MOST_CELLS = 256, STANDARD_LENGTH = 2, MOST_LENGTH = 1 << 16 };
enum { WIDEST_REPLAYED_LEVEL = 500000, MEBIBYTE = 1 << 20 };

typedef struct exploration {
  const options *given;
  subject subject;
  trace empty;
  bounds bounds;
  alphabet alphabet;
  expedition plan;
} exploration;

typedef const char *namer(const gh_collector *collector, size_t index);

static const char *name_kind(const gh_collector *collector, size_t index) {
  return choice_name(collector, KIND, index);
}

static const char *name_operation(const gh_collector *collector, size_t index) {
  bool is_offered = index < GH_OPCODE_COUNT && collector_offers(collector, (gh_opcode)index);
  return is_offered ? op_forms[index].name : NULL;
}

/* Sets a bit for each of the names that were given. */
static bool read_names(const path_list *names, const gh_collector *collector, const char *noun,
                       namer *name_of, uint64_t *bits, gh_error *error) {
  GH_EACH (name, *names) {
    gh_guess guess = {.wrong = *name};
    uint64_t found = 0;
    for (size_t i = 0; i < 64; i++) {
      const char *known = name_of(collector, i);
      if (known)
        gh_guess_offer(&guess, known);
      found |= (uint64_t)(known && strcasecmp(known, *name) == 0) << i;
    }
    if (!found)
      return gh_fail(error, "%s has no %s '%s'%s", collector->name, noun, *name,
                     gh_guess_hint(&guess));
    *bits |= found;
  }
  return true;
}

static bool read_bounds(exploration *self, const gh_collector *collector, gh_error *error) {
  const options *given = self->given;
  uint64_t cells = 0;
  uint64_t roots = 0;
  uint64_t length = STANDARD_LENGTH;
  if (!integer_option(given, OPTION_CELLS, 1, MOST_CELLS, &cells, error) ||
      !integer_option(given, OPTION_ROOTS, 1, MOST_EXPLORED_ROOTS, &roots, error) ||
      !integer_option(given, OPTION_LENGTH, 0, MOST_LENGTH, &length, error))
    return false;
  if (cells == 0 || roots == 0)
    return gh_fail(error, "explore needs its bounds, such as --cells 3 --roots 2");
  uint64_t kinds = value_of(given, OPTION_KIND) ? 0 : UINT32_MAX;
  uint64_t without = 0;
  if (!read_names(&given->values[OPTION_KIND], collector, "kind", name_kind, &kinds, error) ||
      !read_names(&given->values[OPTION_WITHOUT], collector, "operation", name_operation, &without,
                  error))
    return false;
  self->bounds =
      (bounds){(uint32_t)cells, (uint32_t)roots, (uint32_t)length, (uint32_t)kinds, without};
  return true;
}

/* The shrinker must stay within the bounds, so every setting is pinned. */
static bool apply_bounds(exploration *self, gh_error *error) {
  trace_header *header = &self->empty.header;
  if (header->pinned >> SETTING_ROOTS & 1 && header->settings[SETTING_ROOTS] != self->bounds.roots)
    return gh_fail(error, "--set roots disagrees with --roots");
  header->settings[SETTING_ROOTS] = self->bounds.roots;
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    gh_fail(error, "--");
    if (is_free_setting(header, i) && strcmp(setting.name, HEAP_SETTING) == 0 &&
        !parse_setting(&setting, value_of(self->given, OPTION_CELLS), &header->settings[i], error))
      return false;
  }
  header->pinned = UINT64_MAX;
  return true;
}

static bool read_merging(exploration *self, gh_error *error) {
  const gh_collector *collector = self->empty.header.collector;
  const char *obstacle = gh_saving_obstacle(collector);
  uint64_t most = gh_can_sort_registers(collector) ? MERGE_ROOTS : MERGE_NAMES;
  uint64_t choice = most = obstacle ? MERGE_NONE : most;
  if (!choice_of(self->given, OPTION_MERGE, &choice, error))
    return false;
  self->plan.ground = (terrain){&self->subject, &self->alphabet, (merging)choice};
  return choice <= most ||
         gh_fail(error, "--merge %s does not suit %s: %s", merging_names[choice], collector->name,
                 obstacle ? obstacle : "it lacks GH_SYMMETRIC_REGISTERS, or has finalizers");
}

static bool read_budget(exploration *self, gh_error *error) {
  const options *given = self->given;
  expedition *plan = &self->plan;
  bool replays = plan->ground.merging == MERGE_NONE;
  uint64_t mebibytes = physical_memory() / 4 * 3 / MEBIBYTE;
  plan->depth = replays ? DEEPEST_REPLAYED : DEEPEST_SAVED;
  plan->widest_level =
      replays && !value_of(given, OPTION_DEPTH) ? WIDEST_REPLAYED_LEVEL : UINT64_MAX;
  plan->seconds = (double)INFINITY;
  bool read = integer_option(given, OPTION_DEPTH, 0, plan->depth, &plan->depth, error) &&
              integer_option(given, OPTION_MEMORY, 1, UINT32_MAX, &mebibytes, error) &&
              jobs_option(given, &plan->jobs, error) &&
              seconds_option(given, OPTION_TIME, &plan->seconds, error);
  plan->most_bytes = mebibytes * MEBIBYTE;
  return read;
}

/* A heap this small is compared whole in any case, so the build with store hooks is not used. */
static bool prepare(exploration *self, gh_error *error) {
  const plugin *loaded = load_plugin(self->given->operands.items[0], error);
  if (!loaded || !read_bounds(self, loaded->collector, error))
    return false;
  self->empty.header = standard_header(loaded->collector);
  if (!set_up_run(self->given, loaded, &self->empty, &self->subject, error))
    return false;
  self->subject.build = loaded;
  self->subject.checking = GH_CHECK_FULL;
  return apply_bounds(self, error) && read_merging(self, error) && read_budget(self, error) &&
         spell_alphabet(&self->alphabet, &self->empty.header, self->bounds, error);
}

static exit_code report(const exploration *self, account *books, const extent *reached) {
  if (!value_of(self->given, OPTION_JSON) && books->findings.count == 0)
    print_extent(stdout, reached);
  books->extra = exploration_json(&self->plan.ground, reached);
  return conclude(self->given, books, &self->subject);
}

static exit_code run_exploration(exploration *self) {
  account books = open_account();
  extent reached;
  finding *found;
  gh_error error;
  if (!prepare(self, &error))
    return complain(&error);
  catch_interruptions();
  if (!value_of(self->given, OPTION_JSON))
    print_bounds(stdout, &self->plan.ground);
  books.setup_seconds = seconds_spent(&books);
  bool usable = explore(&self->plan, &books, &reached, &found, &error);
  hide_progress();
  if (!usable)
    return complain(&error);
  if (found)
    publish(self->given, &books, found);
  else
    doubt_an_empty_pass(&books, self->subject.spec);
  reached.complete &= verdict_of(&books) == EXIT_HELD;
  return report(self, &books, &reached);
}

exit_code command_explore(const options *given) {
  exploration self = {.given = given, .plan.on_progress = show_extent};
  exit_code verdict = run_exploration(&self);
  free(self.alphabet.letters.items);
  return verdict;
}
