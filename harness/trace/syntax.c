#include "syntax.h"

#include <inttypes.h>
#include <string.h>

#define NEEDS(callback) offsetof(gh_collector, callback)

const op_form op_forms[GH_OPCODE_COUNT] = {
    [GH_OP_COLLECT] = {"collect", "collect", NEEDS(collect)},
    [GH_OP_STEP] = {"step", "step C", NEEDS(step)},
    [GH_OP_FINISH] = {"finish", "finish", NEEDS(step)},
    [GH_OP_COPY] = {"copy", "T = S", NEEDS(copy)},
    [GH_OP_NEW] = {"new", "T = new K L", NEEDS(allocate)},
    [GH_OP_STORE] = {"store", "P = S", NEEDS(store)},
    [GH_OP_LOAD] = {"load", "T = P", NEEDS(load)},
    [GH_OP_VIA] = {"via", "P = S via O", NEEDS(store)},
    [GH_OP_ACT] = {"declared", "O", NEEDS(collect)},
    [GH_OP_DATA] = {"data", "D = N", NEEDS(store_data)},
    [GH_OP_ADDRESS] = {"address", "D = address S", NEEDS(store_data)},
    [GH_OP_OFFSET] = {"offset", "T = S + N", NEEDS(offset)},
    [GH_OP_OUTSIDE] = {"outside", "T = outside N", NEEDS(outside)},
    [GH_OP_PUSH] = {"push", "push R N", NEEDS(push)},
    [GH_OP_POP] = {"pop", "pop R", NEEDS(pop)},
    [GH_OP_WEAKEN] = {"weaken", "weaken S W", NEEDS(weaken)},
    [GH_OP_KEY] = {"key", "T = key N of S", NEEDS(load_key)},
    [GH_OP_FINALIZE] = {"finalize", "finalize S", NEEDS(attach_finalizer)},
    [GH_OP_FINALIZE_UNROOT] = {"finalize then unroot", "finalize S then T = nil",
                               NEEDS(attach_finalizer)},
    [GH_OP_FINALIZE_REVIVE] = {"finalize then revive", "finalize S then T = self", NEEDS(revive)},
    [GH_OP_FINALIZE_COLLECT] = {"finalize then collect", "finalize S then collect",
                                NEEDS(attach_finalizer)},
    [GH_OP_FINALIZE_NEW] = {"finalize then new", "finalize S then T = new K L",
                            NEEDS(attach_finalizer)},
    [GH_OP_PIN] = {"pin", "pin S", NEEDS(set_pinned)},
    [GH_OP_UNPIN] = {"unpin", "unpin S", NEEDS(set_pinned)},
    [GH_OP_PROTECT] = {"protect", "protect S in T", NEEDS(protect)},
    [GH_OP_UNPROTECT] = {"unprotect", "unprotect T", NEEDS(protect)},
    [GH_OP_ENTER] = {"enter", "enter H", NEEDS(set_hazard)},
    [GH_OP_LEAVE] = {"leave", "leave H", NEEDS(set_hazard)},
    [GH_OP_SAFEPOINT] = {"safepoint", "safepoint X", NEEDS(poll)},
    [GH_OP_REQUEST] = {"request", "request compaction", NEEDS(request_compaction)},
    [GH_OP_COMPACT] = {"compact", "compact", NEEDS(compact)},
    [GH_OP_DRAIN] = {"drain", "drain", NEEDS(drain)},
    [GH_OP_URGE] = {"collect inside", "collect inside", NEEDS(collect), GH_HEEDS_URGING},
    [GH_OP_FAIL] = {"fail", "fail C", NEEDS(allocate), GH_FALLIBLE},
    [GH_OP_FAIL_ALL] = {"fail all", "fail all", NEEDS(allocate), GH_FALLIBLE},
    [GH_OP_FAIL_FROM] = {"fail from", "fail from N", NEEDS(allocate), GH_FALLIBLE},
    [GH_OP_FAIL_NONE] = {"fail none", "fail none", NEEDS(allocate), GH_FALLIBLE},
    [GH_OP_SHUTDOWN] = {"shutdown", "shutdown", NEEDS(shutdown)},
    [GH_OP_OPEN] = {"open", "open", NEEDS(shutdown)},
    [GH_OP_CHAIN] = {"chain", "T = chain N K", NEEDS(allocate)},
    [GH_OP_TREE] = {"tree", "T = tree N K", NEEDS(allocate)},
    [GH_OP_FILL_TREE] = {"fill tree", "fill tree N K", NEEDS(allocate)},
    [GH_OP_FILL_RANDOM] = {"fill random", "fill random N K", NEEDS(allocate)},
};

bool has_operand(gh_opcode code, enum operand operand) {
  return strchr(op_forms[code].pattern, (int)operand) != NULL;
}

enum operand choice_operand(gh_opcode code) {
  static const char operands[] = {KIND, OPERATION, ROOT_SET, WEAKNESS, HAZARD, SAFEPOINT, 0};
  const char *pattern = op_forms[code].pattern;
  return (enum operand)pattern[strcspn(pattern, operands)];
}

bool collector_offers(const gh_collector *collector, gh_opcode code) {
  void (*callback)(void);
  memcpy(&callback, (const char *)collector + op_forms[code].callback, sizeof callback);
  bool is_impossible = code == GH_OP_OPEN && collector->traits & GH_ONE_HEAP && !collector->prepare;
  return callback && !(op_forms[code].trait & ~collector->traits) && !is_impossible &&
         (!choice_operand(code) || choice_name(collector, choice_operand(code), 0));
}

#define NAME_IN(list, index) ((index) < (list).count ? (list).items[index].name : NULL)

const char *choice_name(const gh_collector *collector, enum operand operand, size_t choice) {
  static const char *const weaknesses[] = {"none", "keys", "values", "both", NULL};
  switch (operand) {
  case WEAKNESS:
    return weaknesses[GH_MIN(choice, GH_COUNT_OF(weaknesses) - 1)];
  case HAZARD:
    return choice < collector->hazards.count ? collector->hazards.items[choice] : NULL;
  case SAFEPOINT:
    return NAME_IN(collector->safepoints, choice);
  case KIND:
    return NAME_IN(collector->kinds, choice);
  case OPERATION:
    return NAME_IN(collector->operations, choice);
  case ROOT_SET:
    return NAME_IN(collector->root_sets, choice);
  default:
    return NAME_IN(collector->edges, choice);
  }
}

op_slots slots_of(gh_op *op) {
  op_slots slots = {0};
  for (const char *part = op_forms[op->code].pattern; *part; part++) {
    bool is_place = *part == PLACE || *part == DATA_PLACE;
    if (*part == TARGET || *part == SOURCE)
      slots.items[slots.count++] = *part == TARGET ? &op->target : &op->source;
    if (is_place)
      slots.items[slots.count++] = &op->place.slot;
    if (is_place && op->place.access == GH_KEY)
      slots.items[slots.count++] = &op->place.index;
  }
  return slots;
}

#define REFUSE(...) (cause && gh_fail_more(cause, __VA_ARGS__))

static bool is_between(const gh_op *op, uint64_t min, uint64_t max, const char *what,
                       gh_error *cause) {
  if (op->number >= min && op->number <= max)
    return true;
  if (min == max)
    return REFUSE("%s must be %" PRIu64 " here", what, min);
  return REFUSE("%s must be from %" PRIu64 " to %" PRIu64 " here", what, min, max);
}

static bool is_valid_declared_op(const gh_operation *operation, const gh_op *op, gh_error *cause) {
  if (op->code == GH_OP_VIA)
    return operation->store || REFUSE("'%s' is not a way to store", operation->name);
  return operation->act || REFUSE("write this as 'r0.0 = r1 via %s'", operation->name);
}

static bool is_valid_stack_op(const gh_root_set *set, const gh_op *op, gh_error *cause) {
  uint32_t frames = gh_count_strings(set->frames);
  if (frames == 0)
    return REFUSE("'%s' is not a stack", set->name);
  return is_between(op, 0, frames - 1, "the frame", cause);
}

static bool is_valid_allocation(const gh_kind *kind, const gh_op *op, gh_error *cause) {
  gh_links links;
  if (has_operand(op->code, LENGTH))
    return is_between(op, kind->min_length, kind->max_length, "the length", cause);
  if (!gh_find_links(kind, &links))
    return REFUSE("the kind '%s' does not have two strong pointer fields", kind->name);
  return is_between(op, 1, MAX_STRUCTURE, "the number of objects", cause);
}

bool is_valid_op(const gh_collector *collector, const gh_op *op, gh_error *cause) {
  if (!collector_offers(collector, op->code))
    return REFUSE("%s has no '%s' operation", collector->name, op_forms[op->code].name);
  if (has_operand(op->code, OPERATION))
    return is_valid_declared_op(&collector->operations.items[op->choice], op, cause);
  if (has_operand(op->code, ROOT_SET))
    return is_valid_stack_op(&collector->root_sets.items[op->choice], op, cause);
  if (has_operand(op->code, KIND))
    return is_valid_allocation(&collector->kinds.items[op->choice], op, cause);
  if (has_operand(op->code, COUNT) || op->code == GH_OP_FAIL_FROM)
    return is_between(op, 1, MAX_STEPS, "the count", cause);
  return (op->code != GH_OP_OUTSIDE && op->code != GH_OP_KEY) ||
         is_between(op, 0, UINT32_MAX, "the number", cause);
}
