#include "series.h"

#include "../system/process.h"
#include "../trace/syntax.h"

#include <stdlib.h>

enum { SHORTEST_BATCH = 24, SAMPLE_PATIENCE = 100, SPLICED_SAMPLES = 24, MOST_INSERTED = 6 };

static void free_traces(trace_list *traces) {
  GH_EACH (item, *traces)
    trace_free(item);
  free(traces->items);
}

void stock_free(stock *self) {
  free_traces(&self->on_file);
  free_traces(&self->damaged);
  free_traces(&self->samples);
}

void append_ops(trace *to, const gh_op *ops, size_t count) {
  for (size_t i = 0; i < count; i++)
    GH_PUSH(to->ops, ops[i]);
}

/* The last trace of a small batch. It is cut off there, so it needs an ending. */
static trace make_sample(stock *self, uint64_t number) {
  batch stretch = {self->seed, number, .quota = (uint64_t)SHORTEST_BATCH << number % 4,
                   .workload = WORKLOAD_RANDOM};
  trace_header header = self->header;
  header.fault = GH_NO_FAULT;
  header.settings[SETTING_TIMEOUT] = SAMPLE_PATIENCE;
  worker *maker = worker_create(&self->subject, stretch.quota, false);
  worker_start_batch(maker, &header, stretch);
  while (worker_is_busy(maker))
    workers_wait(&maker, 1);
  trace sample = {0};
  copy_performed(&sample, worker_job(maker));
  worker_free(maker);
  sample.header.settings[SETTING_TIMEOUT] = self->header.settings[SETTING_TIMEOUT];
  GH_PUSH(sample.ops, (gh_op){.code = GH_OP_COLLECT});
  return sample;
}

const trace *sample_of(stock *self, size_t number) {
  while (self->samples.count <= number) {
    trace sample = make_sample(self, self->samples.count);
    GH_PUSH(self->samples, sample);
  }
  return &self->samples.items[number];
}

static bool next_on_file(series *self, trace *next) {
  const trace_list *traces = self->on_file;
  while (traces && self->filed < traces->count) {
    const trace *filed = &traces->items[self->filed++];
    if (self->fault == GH_NO_FAULT || self->fault == filed->header.fault) {
      trace_assign(next, filed);
      next->header.fault = self->fault;
      return true;
    }
  }
  return false;
}

bool next_trace(series *self, trace *next) {
  if (was_interrupted())
    return false;
  if (next_on_file(self, next))
    return true;
  if (self->spent >= self->ops || (self->made > 0 && seconds_now() > self->deadline))
    return false;
  self->make(self, next);
  self->made++;
  self->spent += next->ops.count + 1;
  return true;
}

static void make_faulty(series *self, trace *next) {
  trace_assign(next, sample_of(self->stock, self->made));
  next->header.fault = self->fault;
}

series with_fault(stock *from, uint32_t fault) {
  return (series){make_faulty, .stock = from, .ops = UINT64_MAX, .fault = fault,
                  .on_file = &from->on_file};
}

/* What has been lost or kept shows once the collector has had its say. */
static void add_ending(trace *next) {
  GH_PUSH(next->ops, (gh_op){.code = GH_OP_COLLECT});
  if (next->header.collector->drain)
    GH_PUSH(next->ops, (gh_op){.code = GH_OP_DRAIN});
}

/* Operations that do not apply do nothing, so any piece of a trace can follow any other. The first
 * trace adds nothing, and the second only a collection. */
static void make_onward(series *self, trace *next) {
  trace_assign(next, self->context);
  uint32_t choices = (uint32_t)GH_MIN(self->made, SPLICED_SAMPLES);
  uint64_t pieces = self->made < 2 ? 0 : roll_magnitude(&self->luck, 1, choices);
  for (; pieces > 0; pieces--) {
    const trace *piece = sample_of(self->stock, roll_below(&self->luck, choices));
    size_t first = one_in(&self->luck, 2) ? 0 : roll_below(&self->luck, (uint32_t)piece->ops.count);
    size_t end = piece->ops.count - 1;
    for (size_t i = first; i < end && piece->ops.items[i].code != GH_OP_SHUTDOWN; i++)
      GH_PUSH(next->ops, piece->ops.items[i]);
  }
  if (self->made > 0)
    add_ending(next);
  if (self->made > 0 && next->header.collector->shutdown)
    GH_PUSH(next->ops, (gh_op){.code = GH_OP_SHUTDOWN});
}

series onward_from(stock *from, const trace *start) {
  return (series){make_onward, start, from, .luck = {from->seed}};
}

/* Each kind of operation that the trace has is about as likely as any other. */
static gh_op draw_op(dice *luck, const trace *from) {
  size_t count = from->ops.count;
  size_t first = roll_below(luck, (uint32_t)count);
  gh_opcode wanted = roll_below(luck, GH_OPCODE_COUNT);
  for (size_t i = first; i < first + count; i++)
    if (from->ops.items[i % count].code == wanted)
      return from->ops.items[i % count];
  return from->ops.items[first];
}

static gh_op draw_from_either(series *self, const trace *start) {
  const trace *sample = sample_of(self->stock, roll_below(&self->luck, SPLICED_SAMPLES));
  return draw_op(&self->luck, one_in(&self->luck, 4) ? start : sample);
}

/* A slot that the trace names or, now and then, another register. */
static gh_slot draw_slot(dice *luck, const trace *from) {
  gh_op op = from->ops.items[roll_below(luck, (uint32_t)from->ops.count)];
  op_slots named = slots_of(&op);
  gh_slot nil = nil_slot_of(&from->header);
  gh_slot slot = named.count > 0 ? *named.items[roll_below(luck, (uint32_t)named.count)] : nil;
  return slot < nil ? slot : roll_below(luck, GH_MIN(nil, 4));
}

static void insert_op(series *self, trace *next) {
  gh_op op = draw_from_either(self, self->context);
  op_slots named = slots_of(&op);
  GH_EACH (slot, named)
    if (**slot < nil_slot_of(&next->header))
      **slot = draw_slot(&self->luck, next);
  size_t place = roll_below(&self->luck, (uint32_t)next->ops.count + 1);
  GH_PUSH(next->ops, op);
  for (size_t i = next->ops.count - 1; i > place; i--)
    next->ops.items[i] = next->ops.items[i - 1];
  next->ops.items[place] = op;
}

static void make_variant(series *self, trace *next) {
  trace_assign(next, self->context);
  for (uint32_t left = 2 + roll_below(&self->luck, MOST_INSERTED); left > 0; left--)
    insert_op(self, next);
  add_ending(next);
  add_ending(next);
}

series variants_of(stock *from, const trace *start) {
  return (series){make_variant, start, from, .luck = {from->seed}};
}
