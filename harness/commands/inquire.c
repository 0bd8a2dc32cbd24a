/* The spec commands that run collectors. */
#include "commands.h"

#include "../report/json.h"
#include "../report/text.h"
#include "../specs/inquiry.h"
#include "../system/linux.h"

#include <inttypes.h>
#include <math.h>

enum { STANDARD_OPS = 100000, STANDARD_OVERTIME = 4 };

typedef bool question(inquiry *self, const path_list *files, gh_error *error);

static bool prepare(inquiry *self, const options *given, gh_error *error) {
  const char *collector = value_of(given, OPTION_COLLECTOR);
  self->books.seed = random_seed();
  self->ops = value_of(given, OPTION_TIME) ? INT64_MAX : STANDARD_OPS;
  self->seconds = (double)INFINITY;
  self->overtime = value_of(given, OPTION_OPS) ? (double)INFINITY : STANDARD_OVERTIME;
  self->corpus = &given->values[OPTION_CORPUS];
  self->out = out_folder(given);
  self->is_quiet = value_of(given, OPTION_JSON);
  self->chosen = collector ? load_plugin(collector, error) : NULL;
  return (self->chosen || !collector) &&
         integer_option(given, OPTION_SEED, 0, INT64_MAX, &self->books.seed, error) &&
         integer_option(given, OPTION_OPS, 0, INT64_MAX, &self->ops, error) &&
         jobs_option(given, &self->jobs, error) &&
         seconds_option(given, OPTION_TIME, &self->seconds, error);
}

static exit_code give_verdict(inquiry *self) {
  account *books = &self->books;
  size_t count = json_array_size(self->findings);
  if (was_interrupted())
    raise_doubt(books, "It was interrupted.");
  exit_code verdict = count > 0 ? EXIT_VIOLATED : verdict_of(books);
  static const char *const openings[] = {[EXIT_HELD] = "Nothing found",
                                         [EXIT_VIOLATED] = "Found",
                                         [EXIT_INCONCLUSIVE] = "Inconclusive"};
  char number[24] = "";
  if (count > 0)
    snprintf(number, sizeof number, " %zu", count);
  remark(self, "%s%s after %" PRIu64 " operations, %" PRIu64 " traces and %.2f s",
         openings[verdict], number, books->tally.counts[GH_COUNT_OPERATIONS], books->traces,
         seconds_spent(books));
  if (books->doubt[0])
    remark(self, "  %s", books->doubt);
  if (self->is_quiet) {
    json_t *report = account_json(books, NULL);
    json_object_set(report, "findings", self->findings);
    json_object_update(report, self->extras);
    if (count > 0)
      json_object_set_new(report, "verdict", json_string("violated"));
    print_json(report);
  }
  return verdict;
}

static exit_code inquire(const options *given, const char *doing, question *ask) {
  inquiry self = {.books = open_account(), .findings = json_array(), .extras = json_object()};
  gh_error error;
  bool ran = prepare(&self, given, &error);
  if (ran) {
    remark(&self, "%s %s with seed %" PRIu64, doing, given->operands.items[0], self.books.seed);
    catch_interruptions();
    ran = ask(&self, &given->operands, &error);
  }
  exit_code result = ran ? give_verdict(&self) : complain(&error);
  json_decref(self.findings);
  json_decref(self.extras);
  account_free(&self.books);
  return result;
}

static bool ask_check(inquiry *self, const path_list *files, gh_error *error) {
  return check_spec(self, files->items[0], error);
}

static bool ask_diff(inquiry *self, const path_list *files, gh_error *error) {
  return diff_specs(self, files->items[0], files->items[1], error);
}

static bool ask_mutate(inquiry *self, const path_list *files, gh_error *error) {
  return mutate_spec(self, files->items[0], error);
}

exit_code command_spec_check(const options *given) {
  return inquire(given, "Checking", ask_check);
}

exit_code command_spec_diff(const options *given) {
  return inquire(given, "Comparing against", ask_diff);
}

exit_code command_spec_mutate(const options *given) {
  return inquire(given, "Mutating", ask_mutate);
}
