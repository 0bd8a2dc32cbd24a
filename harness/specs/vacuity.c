/* The smoke test: what in a file never had anything to say about any collector that uses it. Only
 * the outermost such part is reported, since what is inside it is never reached. */
#include "check.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_vacuous(const gh_point *point, const probed *self) {
  return !self->marks.met && (self->marks.reached || point->kind <= GH_POINT_CHECKPOINT);
}

bool add_coverage(coverage *so_far, const audit *from) {
  const subject *checked = &from->edited.referee.subject;
  const gh_study *study = &from->edited.study;
  bool has_hope = false;
  for (size_t i = 0; i < study->points.count; i++) {
    const gh_point *point = &study->points.items[i];
    size_t number = enter_point(&so_far->points, point);
    if (number == so_far->results.count)
      GH_PUSH(so_far->results, (probed){0});
    if (point->clause == SIZE_MAX)
      continue;
    probed *known = &so_far->results.items[number];
    const char *obstacle = gh_clause_obstacle(&checked->spec->clauses[point->clause],
                                              checked->plugin->collector, checked->depth);
    known->marks.reached |= from->edited.panel->marks[i].reached;
    known->marks.met |= from->edited.panel->marks[i].met;
    if (!known->clause || !obstacle)
      known->obstacle = obstacle;
    if (!known->clause)
      known->clause = gh_clause_site(checked->spec, point->clause);
    has_hope |= is_vacuous(point, known) && !obstacle;
  }
  return has_hope;
}

bool has_vacuity(const coverage *seen) {
  for (size_t i = 0; i < seen->points.count; i++)
    if (is_vacuous(&seen->points.items[i], &seen->results.items[i]))
      return true;
  return false;
}

static char *describe(const gh_point *point, const probed *self) {
  const char *text = point->text;
  if (point->kind == GH_POINT_CHECKPOINT)
    return gh_format("the checkpoint '%s' is never reached", text);
  if (point->kind == GH_POINT_QUANTIFIER)
    return gh_format("`%s` is always empty", text);
  if (point->kind == GH_POINT_PREMISE)
    return gh_format("the premise `%s` is never true", text);
  if (self->marks.reached)
    return gh_format("the guard `%s` is never true", text);
  return gh_format("it is never evaluated: %s",
                   self->obstacle ? self->obstacle : "its moment never came");
}

static void report_point(inquiry *asked, const gh_point *point, const probed *result,
                         const char *studied, bool is_complete) {
  char *reason = describe(point, result);
  char *file = file_of(point, studied);
  const char *name = result->clause->text;
  if (is_complete) {
    json_t *entry = report_flaw(asked, (flaw){"vacuous", NULL, name, file, point->line},
                                "in %s, %s", name, reason);
    json_object_set_new(entry, "clause_line", json_integer(result->clause->line));
  } else {
    remark(asked, "%s:%" PRIu32 ": note: in %s, %s, but other collectors import it too", file,
           point->line, name, reason);
  }
  free(file);
  free(reason);
}

void report_vacuity(inquiry *asked, const coverage *seen, const char *file, bool is_complete) {
  bool has_spoken = seen->points.count == 0;
  for (size_t i = 0; i < seen->points.count; i++) {
    const probed *result = &seen->results.items[i];
    has_spoken |= result->marks.met && seen->points.items[i].kind != GH_POINT_CHECKPOINT;
    if (is_vacuous(&seen->points.items[i], result))
      report_point(asked, &seen->points.items[i], result, file, is_complete);
  }
  if (!has_spoken)
    raise_doubt(&asked->books, "Nothing in %s had anything to say.", file);
}
