/* From a failure that was seen once to a finding: confirmed, shrunk and explained. */
#ifndef HARNESS_FINDING_H
#define HARNESS_FINDING_H

#include "../run/worker.h"

typedef struct finding {
  subject subject;
  trace trace; /* its last operation is the one that fails */
  gh_failure failure;
  double seconds;               /* from the start to its first sighting */
  char *path;                   /* its trace file, if it has one */
  const char *const *overrides; /* NULL, or the options and values that were applied to that file */
} finding;

/* Two findings are the same if these are equal, byte for byte. */
typedef struct signature {
  char invariant[GH_MAX_NAME + 4];
  uint32_t accesses;
  uint64_t codes;
  uint64_t hazards;
  uint32_t edges;
  uint32_t kinds;
  uint32_t operations;
  uint32_t root_sets;
} signature;

/* Takes the failure of a job that has ended in one. */
finding *finding_create(const subject *checked, const job *failed);
void finding_free(finding *self);

/* Shrinks the trace and runs it in a fresh process, for a witness. False if the failure does not
 * repeat there, and then the finding is unchanged. */
bool investigate(finding *self);

signature signature_of(const finding *self);
/* Writes its trace into a folder, under a name that no other trace has. */
bool save_finding(finding *self, const char *folder, gh_error *error);

#endif
