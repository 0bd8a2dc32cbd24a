/* The doctor's own traces. They are so plain that a collector has little to get wrong in them. */
#ifndef HARNESS_PROBES_H
#define HARNESS_PROBES_H

#include "../trace/trace.h"

enum { PROBE_ROOTS = 4 };

/* Each of these leaves out an operation that the collector does not offer. */
void add_op(trace *to, gh_op op);
/* With room for two elements, if the kind can have it. */
void add_new(trace *to, gh_slot target, uint32_t kind);
/* Of the first kind that can have a finalizer. */
void add_finalizable(trace *to, gh_slot target);
void add_drop(trace *to, gh_slot slot);
/* A full collection, and the finalizers that it leaves waiting. */
void add_collection(trace *to);

/* The first kind that has a strong pointer field, and that field of r0. False if there is none. */
bool find_holder(const gh_collector *collector, uint32_t *kind, gh_place *place);

/* Passes objects through one callback, and never asks for a collection. */
typedef struct probe {
  const char *callback;
  trace trace;
  gh_slot result; /* the root of the object that the callback was to leave there, or to store */
  bool is_plain;  /* it takes no kind, edge, root or path that a runtime may treat in a way of its
                     own */
} probe;

typedef GH_VECTOR(probe) probe_list;

/* Some for each kind, register, root set, edge and way to store or load. A probe uses no callback
 * that has not had its own before it. */
probe_list make_probes(const trace_header *header);
void probe_list_free(probe_list *probes);

#endif
