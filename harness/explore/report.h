/* How far an exploration got, and exactly what was bounded. */
#ifndef HARNESS_EXPLORE_REPORT_H
#define HARNESS_EXPLORE_REPORT_H

#include "explore.h"

/* The keys that it adds to an account's. */
json_t *exploration_json(const terrain *ground, const extent *reached);

void print_bounds(FILE *out, const terrain *ground);
void print_extent(FILE *out, const extent *reached);

/* A line on standard error that overwrites itself, if that is a terminal and the run is long. */
void show_extent(const account *books, const extent *reached);

#endif
