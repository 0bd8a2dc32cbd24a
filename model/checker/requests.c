/* Requests for memory that a trace has refused, collections that it urges, and failed callbacks. */
#include "internal.h"

void gh_plan_adversity(gh_checker *checker, const gh_op *op) {
  gh_adversity *plan = &checker->adversity;
  if (op->code == GH_OP_URGE) {
    plan->urges = true;
    return;
  }
  plan->countdown = op->code == GH_OP_FAIL_ALL ? 1 : op->number;
  plan->persists = op->code != GH_OP_FAIL;
}

static bool refuses(gh_host *host) {
  gh_checker *checker = gh_checker_of(host);
  gh_adversity *plan = &checker->adversity;
  checker->state.relocation.requests++;
  if (plan->countdown == 0 || --plan->countdown > 0)
    return false;
  plan->countdown = plan->persists;
  checker->state.refused = true;
  gh_count(checker, GH_COUNT_REFUSED);
  if (checker->collector->traits & GH_DROPS_FINALIZERS)
    gh_excuse_finalizers(checker);
  return true;
}

static bool urges_collection(gh_host *host) {
  gh_checker *checker = gh_checker_of(host);
  bool urges = checker->adversity.urges || checker->options.stress;
  checker->adversity.urges = false;
  return urges;
}

static void fail(gh_host *host, gh_error_kind kind) {
  gh_checker_of(host)->error = kind == GH_NO_ROOM ? GH_NO_ROOM : GH_RUNTIME_ERROR;
}

void gh_answer_requests(gh_host *host) {
  host->refuses = refuses;
  host->urges_collection = urges_collection;
  host->fail = fail;
}
