/* Harm is what the mutator could see for itself: a crash, or a failure of the shipped core spec at
 * graph depth, where nothing that the collector's own spec says is believed. */
#ifndef HARNESS_BLAME_H
#define HARNESS_BLAME_H

#include "../search/finding.h"

/* The subject whose every failure is harm. */
bool harm_subject(subject *self, const plugin *loaded, gh_error *error);
/* Searches on from the failure for harm, and fills in `blame`. */
void assign_blame(finding *found);

/* The faults of a shipped collector that are on file as doing no harm, as a flag for each. The
 * caller frees it. NULL if there is no such file for this plugin. */
bool *harmless_faults(const plugin *loaded);

#endif
