/* The operations that say what may move, and when. relocation.gcspec has the contract. */
#include "operands.h"

bool gh_can_set_pinned(const gh_checker *checker, const gh_op *op) {
  bool is_pinned = record_of(checker, root(checker, op->source).node)->flags & GH_NODE_PINNED;
  return holds_object(checker, op->source) && is_pinned == (op->code == GH_OP_UNPIN);
}

void gh_pin(gh_checker *checker, const gh_op *op) {
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->collector->set_pinned(checker->heap, op->source, op->code == GH_OP_PIN);
  if (!checker->error)
    gh_set_pinned(&checker->builder, root(checker, op->source).node, op->code == GH_OP_PIN);
  gh_end(checker, GH_ON_OTHER, false);
}

bool gh_can_protect(const gh_checker *checker, const gh_op *op) {
  gh_value handle = root(checker, op->target);
  return handle.role == GH_ROLE_HANDLE && holds_object(checker, op->source) &&
         handle.detail < UINT8_MAX &&
         (handle.detail == 0 || handle.node == root(checker, op->source).node);
}

bool gh_can_unprotect(const gh_checker *checker, const gh_op *op) {
  return root(checker, op->target).role == GH_ROLE_HANDLE && root(checker, op->target).detail > 0;
}

void gh_count_handle(gh_checker *checker, const gh_op *op) {
  bool protects = op->code == GH_OP_PROTECT;
  gh_node node = root(checker, protects ? op->source : op->target).node;
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  if (protects)
    checker->collector->protect(checker->heap, op->target, op->source);
  else
    checker->collector->unprotect(checker->heap, op->target);
  if (!checker->error) {
    uint8_t *count = &checker->state.graph.roots.items[op->target].detail;
    *count = (uint8_t)(protects ? *count + 1 : *count - 1);
    gh_set_root(&checker->builder, op->target, (gh_value){.node = *count ? node : GH_NO_ABS});
  }
  gh_end(checker, GH_ON_OTHER, false);
}

bool gh_can_leave(const gh_checker *checker, const gh_op *op) {
  return checker->hazard_depths[op->choice] > 0;
}

void gh_set_hazard(gh_checker *checker, const gh_op *op) {
  bool enters = op->code == GH_OP_ENTER;
  if (!begin_plain(checker, GH_ON_OTHER))
    return;
  checker->hazard_depths[op->choice] += enters ? 1 : UINT32_MAX;
  checker->state.relocation.hazards += enters ? 1 : UINT64_MAX;
  checker->collector->set_hazard(checker->heap, op->choice, enters);
  gh_end(checker, GH_ON_OTHER, false);
}

void gh_request_compaction(gh_checker *checker, const gh_op *op) {
  (void)op;
  if (!begin_plain(checker, GH_ON_REQUEST))
    return;
  checker->collector->request_compaction(checker->heap);
  gh_end(checker, GH_ON_REQUEST, false);
}

void gh_poll(gh_checker *checker, const gh_op *op) {
  checker->state.relocation.at_safepoint =
      checker->collector->safepoints.items[op->choice].may_move;
  if (!begin_plain(checker, GH_ON_SAFEPOINT))
    return;
  checker->collector->poll(checker->heap, op->choice);
  gh_end(checker, GH_ON_SAFEPOINT, false);
  checker->state.relocation.at_safepoint = false;
}

void gh_compact(gh_checker *checker, const gh_op *op) {
  (void)op;
  gh_note_holdings(checker);
  checker->state.relocation.at_safepoint = true;
  if (!begin_plain(checker, GH_ON_COMPACT))
    return;
  checker->collector->compact(checker->heap);
  gh_end(checker, GH_ON_COMPACT, false);
  checker->state.relocation.at_safepoint = false;
  gh_credit_surfaces(checker, false);
}
