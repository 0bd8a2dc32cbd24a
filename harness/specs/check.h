/* The three questions of `spec check`. */
#ifndef HARNESS_SPECS_CHECK_H
#define HARNESS_SPECS_CHECK_H

#include "../search/search.h"
#include "inquiry.h"
#include "points.h"

/* One collector's part of a check. */
typedef struct audit {
  inquiry *inquiry;
  const user *user;
  bench bench;
  edition edited;
  referee before;  /* has the baseline, if there is one */
  referee control; /* sees whether the harm would have come without the damage */
  uint64_t damages;
  uint64_t accepted; /* of those */
} audit;

/* check.c. A search by the generator on the edited spec, with one part in `parts` of the time. */
bool search_edited(audit *self, search_plan plan, uint32_t fault, uint64_t parts, gh_error *error);

/* weakness.c */
bool seek_escapes(audit *self, gh_error *error);
void seek_harmful_damage(audit *self);

/* vacuity.c */
typedef struct probed {
  gh_marks marks;
  const gh_site *clause; /* NULL while no collector's spec uses it */
  const char *obstacle;
} probed;

typedef struct coverage {
  atlas points;
  GH_VECTOR(probed) results; /* one for each */
} coverage;

/* Takes in what the edition's probes have marked. Returns whether more search could clear a point
 * that is vacuous so far. */
bool add_coverage(coverage *so_far, const audit *from);
bool has_vacuity(const coverage *seen);
/* Unless `is_complete`, some collector that uses the file was left out. */
void report_vacuity(inquiry *asked, const coverage *seen, const char *file, bool is_complete);

#endif
