/* A trace: all that determines a run. */
#ifndef HARNESS_TRACE_H
#define HARNESS_TRACE_H

#include <ghostheap/checker.h>

#define TRACE_SUFFIX ".trace"
#define TRACE_VERSION 1
#define MAX_TRACE_BYTES ((size_t)128 << 20)
#define MAX_ROOTS 20000000

/* The run's own settings come first, and then the collector's. */
enum { SETTING_ROOTS, SETTING_DEPTH, SETTING_TIMEOUT, SETTING_STRESS, RUN_SETTING_COUNT };
enum { MAX_SETTINGS = RUN_SETTING_COUNT + GH_MAX_DECLARED };

typedef struct trace_header {
  const gh_collector *collector;
  uint32_t fault;
  uint64_t settings[MAX_SETTINGS];
  uint64_t pinned; /* bit i: the user chose setting i, so no search or shrinker changes it */
} trace_header;

typedef struct trace {
  trace_header header;
  GH_VECTOR(gh_op) ops;
} trace;

size_t setting_count(const gh_collector *collector);
gh_setting setting_at(const gh_collector *collector, size_t index);

/* No fault, and every setting at its standard. */
trace_header standard_header(const gh_collector *collector);
uint32_t register_count_of(const trace_header *header);
gh_slot nil_slot_of(const trace_header *header);
/* Whether this is one of the collector's settings, and not pinned. */
bool is_free_setting(const trace_header *header, size_t index);

void trace_assign(trace *to, const trace *from);
void trace_free(trace *self);
/* One more than the highest register that is named. */
uint32_t registers_used(const trace *self);
/* Changes a setting. If it is the number of roots, there must be enough. */
void trace_set(trace *self, size_t index, uint64_t value);

/* These read what a user typed, in any letter case. An error is a cause with no place. */
bool parse_number(const char *text, uint64_t *number);
bool find_fault(const gh_collector *collector, const char *name, uint32_t *fault, gh_error *cause);
bool find_setting(const gh_collector *collector, const char *name, size_t *index, gh_error *cause);
bool parse_setting(const gh_setting *setting, const char *text, uint64_t *value, gh_error *cause);

#endif
