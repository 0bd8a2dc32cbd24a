/* The smoke test: what in a file never had anything to say about any collector that uses it. Only
 * the outermost such part is reported, since what is inside it is never reached. */
#include "check.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_vacuous(const probed *self) {
  return !self->marks.met && (self->marks.reached || self->point.kind <= GH_POINT_CHECKPOINT);
}

bool add_coverage(coverage *so_far, const audit *from) {
  const subject *checked = &from->edited.referee.subject;
  const gh_study *study = &from->edited.study;
  bool has_hope = false;
  for (size_t i = 0; i < study->points.count; i++) {
    const gh_point *point = &study->points.items[i];
    if (i == so_far->count)
      GH_PUSH(*so_far, (probed){*point});
    if (point->clause == SIZE_MAX)
      continue;
    probed *known = &so_far->items[i];
    const char *obstacle = gh_clause_obstacle(&checked->spec->clauses[point->clause],
                                              checked->plugin->collector, checked->depth);
    known->marks.reached |= from->edited.panel->marks[i].reached;
    known->marks.met |= from->edited.panel->marks[i].met;
    if (!known->clause || !obstacle)
      known->obstacle = obstacle;
    if (!known->clause)
      known->clause = clause_site(checked->spec, point->clause);
    has_hope |= is_vacuous(known) && !obstacle;
  }
  return has_hope;
}

static char *describe(const probed *self) {
  const char *text = self->point.text;
  if (self->point.kind == GH_POINT_CHECKPOINT)
    return gh_format("the checkpoint '%s' is never reached", text);
  if (self->point.kind == GH_POINT_QUANTIFIER)
    return gh_format("`%s` is always empty", text);
  if (self->point.kind == GH_POINT_PREMISE)
    return gh_format("the premise `%s` is never true", text);
  if (self->marks.reached)
    return gh_format("the guard `%s` is never true", text);
  return gh_format("it is never evaluated: %s",
                   self->obstacle ? self->obstacle : "its moment never came");
}

void report_vacuity(inquiry *asked, const coverage *seen, const char *file, bool is_complete) {
  GH_EACH (each, *seen) {
    if (!is_vacuous(each))
      continue;
    char *reason = describe(each);
    const char *name = each->clause->text;
    if (is_complete) {
      json_t *entry = report_flaw(asked, (flaw){"vacuous", NULL, name, file, each->point.line},
                                  "in %s, %s", name, reason);
      json_object_set_new(entry, "clause_line", json_integer(each->clause->line));
    } else {
      remark(asked, "%s:%" PRIu32 ": note: in %s, %s, but other collectors import it too", file,
             each->point.line, name, reason);
    }
    free(reason);
  }
}
