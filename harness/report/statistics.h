/* What `replay --trace-gc` and `--stats` show. */
#ifndef HARNESS_REPORT_STATISTICS_H
#define HARNESS_REPORT_STATISTICS_H

#include "../run/logbook.h"

#include <jansson.h>

/* A figure that the plugin does not show is null. */
json_t *collections_json(const logbook *notes, const gh_collector *collector);
json_t *statistics_json(const logbook *notes, const gh_collector *collector);

/* The same as text. */
void print_collections(FILE *out, const json_t *collections);
void print_statistics(FILE *out, const json_t *statistics);

#endif
