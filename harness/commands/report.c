#include "replay.h"

#include "../report/dossier.h"
#include "../report/dot.h"
#include "../report/graphviz.h"
#include "../report/heaps.h"
#include "../report/json.h"
#include "../report/members.h"
#include "../report/page.h"
#include "../report/standalone.h"
#include "../report/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct report {
  const script *script;
  film film;
  json_t *dossier;
  const json_t *frame; /* the one that was asked for */
} report;

static bool write_text(const report *self, gh_error *error) {
  (void)error;
  const char *summary = text_in(member(self->dossier, "finding"), "summary");
  if (self->film.failure)
    print_finding(stdout, self->film.failure);
  else
    print_summary(stdout, &self->film.books);
  put_indented(stdout, "  ", summary);
  fputs(*summary || !self->film.failure ? "\n" : "", stdout);
  print_heaps(stdout, self->frame);
  return true;
}

static bool write_json(const report *self, gh_error *error) {
  (void)error;
  json_t *all = json_copy(self->dossier);
  json_object_update(all, (json_t *)self->frame);
  print_json(all);
  return true;
}

static bool write_dot(const report *self, gh_error *error) {
  (void)error;
  char *graph = dot_text(self->dossier, self->frame);
  fputs(graph, stdout);
  free(graph);
  return true;
}

static bool write_svg(const report *self, gh_error *error) {
  gh_error cause;
  char *graph = dot_text(self->dossier, self->frame);
  char *picture = run_graphviz(graph, "svg", &cause);
  free(graph);
  if (!picture)
    return gh_fail(error, "cannot draw an SVG; the other formats work. %s", cause.message);
  fputs(picture, stdout);
  free(picture);
  return true;
}

static bool write_html(const report *self, gh_error *error) {
  (void)error;
  write_page(stdout, self->dossier, &self->film);
  return true;
}

static bool write_c(const report *self, gh_error *error) {
  return write_standalone(stdout, self->film.failure, error);
}

enum { DRAWN = 16, FIELDS_DRAWN = 6, DUMPED = 10000, FIELDS_DUMPED = 4096 };
enum { RECALLED = 64, PAGE_REACH = 400 }; /* moments */

static const struct {
  bool (*write)(const report *self, gh_error *error);
  uint64_t object_limit;
  shot_list shots;
} formats[] = {
    [FORMAT_TEXT] = {write_text, LARGEST_CAST, {.most_objects = DRAWN, DRAWN, RECALLED}},
    [FORMAT_JSON] = {write_json, LARGEST_CAST, {.most_objects = DUMPED, FIELDS_DUMPED, RECALLED}},
    [FORMAT_DOT] = {write_dot, LARGEST_CAST, {.most_objects = DRAWN, FIELDS_DRAWN, RECALLED}},
    [FORMAT_SVG] = {write_svg, LARGEST_FILMED, {.most_objects = DRAWN, FIELDS_DRAWN, RECALLED}},
    [FORMAT_HTML] = {write_html,
                     LARGEST_FILMED,
                     {.most_objects = DRAWN, FIELDS_DRAWN, PAGE_REACH, PAGE_REACH}},
    [FORMAT_C] = {write_c, LARGEST_CAST, {.most_objects = 1}},
};

static bool read_step(const char *text, step *wanted, gh_error *error) {
  *wanted = (step){LAST_OPERATION};
  if (!text)
    return true;
  char *operation = gh_format("%s", text);
  char *part = strchr(operation, '.');
  if (part)
    *part++ = '\0';
  bool is_sound = parse_number(operation, &wanted->operation) &&
                  wanted->operation != LAST_OPERATION &&
                  (!part || (parse_number(part, &wanted->part) && wanted->part > 0));
  free(operation);
  return is_sound || gh_fail(error, "--step takes a step such as 4 or 4.2, not '%s'", text);
}

static bool read_centre(const char *text, gh_node *centre, gh_error *error) {
  uint64_t number = GH_NO_ABS;
  if (text && !(parse_number(text + (*text == '#'), &number) && number > 0 && number <= UINT32_MAX))
    return gh_fail(error, "--around takes an object's number such as 3, not '%s'", text);
  *centre = (gh_node)number;
  return true;
}

static bool read_request(const options *given, uint64_t *format, shot_list *shots,
                         gh_error *error) {
  if (!choice_of(given, OPTION_FORMAT, format, error))
    return false;
  *shots = formats[*format].shots;
  uint64_t objects = shots->most_objects;
  if (!integer_option(given, OPTION_OBJECTS, 1, formats[*format].object_limit, &objects, error))
    return false;
  shots->most_objects = objects;
  return read_step(value_of(given, OPTION_STEP), &shots->wanted, error) &&
         read_centre(value_of(given, OPTION_AROUND), &shots->centre, error);
}

static bool has_centre(const report *self, gh_node centre, gh_error *error) {
  EACH_ITEM (object, heap_list(self->frame, "abstract", "objects"))
    if (number_in(object, "node") == centre)
      return true;
  return centre == GH_NO_ABS ||
         gh_fail(error, "there is no object #%u at step %s", centre, text_in(self->frame, "step"));
}

/* As `replay` would have it. */
static exit_code judge(report *self) {
  film *made = &self->film;
  const char *expected = self->script->expected;
  if (!made->failure && *expected)
    raise_doubt(&made->books, "The trace holds, but is expected to violate %s.", expected);
  if (!made->failure && made->performed.ops.count == 0)
    raise_doubt(&made->books, "No operation of the trace applied.");
  if (!made->failure && count_evaluations(&made->books) == 0)
    raise_doubt(&made->books, "No clause of the spec was evaluated.");
  if (made->books.doubt[0]) {
    put_indented(stderr, "warning: ", made->books.doubt);
    return EXIT_INCONCLUSIVE;
  }
  return made->failure && strcmp(made->failure->failure.invariant, expected) != 0 ? EXIT_VIOLATED
                                                                                  : EXIT_HELD;
}

static exit_code report_on(const options *given, const script *chosen, uint64_t format,
                           const shot_list *shots) {
  report self = {chosen};
  path_list overrides = overrides_in(given);
  gh_error error;
  exit_code result = EXIT_BAD_INPUT;
  bool is_done = make_film(&self.film, &chosen->subject, &chosen->trace, shots, &error);
  if (is_done) {
    result = judge(&self);
    if (self.film.failure) {
      self.film.failure->path = gh_format("%s", chosen->path);
      self.film.failure->overrides = (const char *const *)overrides.items;
    }
    self.dossier = dossier_json(&self.film, &chosen->subject, chosen->path, &chosen->trace);
    self.frame = json_array_get(self.film.frames, self.film.wanted);
    is_done = has_centre(&self, shots->centre, &error) && formats[format].write(&self, &error);
  }
  json_decref(self.dossier);
  film_free(&self.film);
  path_list_free(&overrides);
  return is_done ? result : complain(&error);
}

exit_code command_report(const options *given) {
  uint64_t format = FORMAT_TEXT;
  shot_list shots;
  script_list scripts = {0};
  gh_error error;
  bool is_ready = read_request(given, &format, &shots, &error) &&
                  load_scripts(&scripts, &given->operands, given, NULL, &error);
  if (is_ready && scripts.count != 1)
    is_ready = gh_fail(&error, "report takes one trace, and %s has %zu", given->operands.items[0],
                       scripts.count);
  exit_code result = is_ready ? report_on(given, scripts.items, format, &shots) : complain(&error);
  script_list_free(&scripts);
  return result;
}
