/* What the answers come to, for people and for programs. */
#ifndef HARNESS_DIAGNOSIS_H
#define HARNESS_DIAGNOSIS_H

#include "patient.h"

/* Violated if the adapter is faulty. It holds only if nothing is unclear, and a planted bug was
 * caught through it. */
exit_code diagnose(const patient *self);
void print_diagnosis(FILE *out, const patient *self);
json_t *diagnosis_json(const patient *self);

#endif
