#ifndef HARNESS_REPORT_SURFACES_H
#define HARNESS_REPORT_SURFACES_H

#include "../system/files.h"

#include <ghostheap/checker.h>

/* The names of those that the collector declares and a run did not exercise. */
path_list unexercised_surfaces(const gh_collector *collector, const gh_tally *tally);

#endif
