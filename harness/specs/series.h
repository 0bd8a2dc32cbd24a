/* Traces that are written out before they run, so that several specs can be given the same one. */
#ifndef HARNESS_SERIES_H
#define HARNESS_SERIES_H

#include "../run/worker.h"
#include "../search/random.h"

typedef GH_VECTOR(trace) trace_list;

/* What a collector's series are made of. Samples come from the generator when they are first
 * needed. */
typedef struct stock {
  subject subject;     /* on which they are made */
  trace_header header; /* the settings that it pins are in all of them */
  uint64_t seed;
  trace_list on_file;
  trace_list damaged; /* those on file that have damage */
  trace_list samples;
} stock;

void stock_free(stock *self);
const trace *sample_of(stock *self, size_t number);
void append_ops(trace *to, const gh_op *ops, size_t count);

typedef struct series series;
struct series {
  void (*make)(series *self, trace *next);
  const void *context;
  stock *stock;
  uint64_t ops;    /* it ends when it has spent this many */
  double deadline; /* or at this time */
  uint32_t fault;
  dice luck;
  const trace_list *on_file; /* NULL, or what comes first */
  size_t filed;              /* how far it is through those */
  uint64_t made;
  uint64_t spent;
};

/* The caller sets the budget first. */
bool next_trace(series *self, trace *next);

/* The fault's traces on file, whatever the budget, and then samples. With GH_NO_FAULT, all the
 * traces on file without their faults. */
series with_fault(stock *from, uint32_t fault);
/* Traces that begin as `start` does. */
series onward_from(stock *from, const trace *start);
/* Traces that are `start` with a few more operations on its objects, anywhere in it. */
series variants_of(stock *from, const trace *start);

#endif
