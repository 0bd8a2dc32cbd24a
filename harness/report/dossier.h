/* All that a report says besides its frames. Every format is made from this and from those. */
#ifndef HARNESS_DOSSIER_H
#define HARNESS_DOSSIER_H

#include "film.h"

/* `path` and `given` are the trace's file and what it holds. docs/reports.md has the keys. */
json_t *dossier_json(const film *made, const subject *checked, const char *path,
                     const trace *given);

#endif
