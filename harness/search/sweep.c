#include "sweep.h"

#include "../trace/syntax.h"

typedef struct sweeper {
  const trace *given;
  account *books;
  worker *worker;
  trace variant;
  const job *run;
} sweeper;

static bool plans_refusals(const gh_op *op) {
  return op->code >= GH_OP_FAIL && op->code <= GH_OP_FAIL_NONE;
}

static bool may_go_on(const sweeper *self) {
  return !was_interrupted() && (!self->run || self->run->log.status == GH_HELD);
}

/* Returns whether a request was refused, and the trace held. */
static bool try_refusing(sweeper *self, const gh_op *victim, gh_op refusal) {
  trace *variant = &self->variant;
  variant->ops.count = 0;
  GH_EACH (op, self->given->ops) {
    if (op == victim)
      GH_PUSH(variant->ops, refusal);
    if (!plans_refusals(op))
      GH_PUSH(variant->ops, *op);
    if (op == victim)
      GH_PUSH(variant->ops, (gh_op){.code = GH_OP_FAIL_NONE});
  }
  self->run =
      worker_run_trace(self->worker, variant, variant->header.settings[SETTING_TIMEOUT], false);
  add_job(self->books, self->run);
  return may_go_on(self) && self->run->log.tally.counts[GH_COUNT_REFUSED] > 0;
}

/* The first start cannot be refused anything, so the trace gets another before it. */
static void add_start(trace *to, const trace *from) {
  if (collector_offers(from->header.collector, GH_OP_OPEN)) {
    GH_PUSH(to->ops, (gh_op){.code = GH_OP_SHUTDOWN});
    GH_PUSH(to->ops, (gh_op){.code = GH_OP_OPEN});
  }
  GH_EACH (op, from->ops)
    GH_PUSH(to->ops, *op);
}

bool sweep_refusals(const subject *checked, const trace *given, account *books, finding **failure,
                    gh_error *error) {
  trace whole = {0};
  add_start(&whole, given);
  sweeper self = {
      &whole, books, worker_create(checked, whole.ops.count + 2, false), {.header = given->header}};
  GH_EACH (op, whole.ops) {
    bool has_requests = may_go_on(&self) && !plans_refusals(op);
    for (uint64_t which = 1; has_requests; which++)
      has_requests = try_refusing(&self, op, (gh_op){GH_OP_FAIL, .number = which}) &&
                     try_refusing(&self, op, (gh_op){GH_OP_FAIL_FROM, .number = which});
  }
  gh_status status = self.run ? self.run->log.status : GH_HELD;
  *failure = status == GH_VIOLATED ? finding_create(checked, self.run) : NULL;
  if (status == GH_BROKEN)
    *error = self.run->log.error;
  worker_free(self.worker);
  trace_free(&self.variant);
  trace_free(&whole);
  return status != GH_BROKEN;
}
