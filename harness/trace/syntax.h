/* The table of operations, as traces write them. The reader, the writer, the generator and the
 * shrinker all work from it. */
#ifndef HARNESS_SYNTAX_H
#define HARNESS_SYNTAX_H

#include <ghostheap/checker.h>

#define MAX_STEPS (UINT64_C(1) << 24)
#define MAX_STRUCTURE (UINT64_C(1) << 24)

/* In a pattern, these capitals are operands and the rest is literal. */
enum operand {
  TARGET = 'T',     /* a slot */
  SOURCE = 'S',     /* a slot, or nil */
  PLACE = 'P',      /* r0.1, r0.EDGE or r0[r1] */
  DATA_PLACE = 'D', /* the same, or a slot */
  NUMBER = 'N',
  COUNT = 'C',  /* a number, which is 1 if left out */
  KIND = 'K',   /* the first if left out */
  LENGTH = 'L', /* the least if left out */
  OPERATION = 'O',
  ROOT_SET = 'R',
  WEAKNESS = 'W',
  HAZARD = 'H',
  SAFEPOINT = 'X',
};

typedef struct op_form {
  const char *name;
  const char *pattern;
  size_t callback; /* where in gh_collector the one that it needs is */
  uint32_t trait;  /* and the trait, if any */
} op_form;

extern const op_form op_forms[GH_OPCODE_COUNT];

/* Whether it makes many objects, by allocating and storing. */
static inline bool builds_structure(gh_opcode code) {
  return code >= GH_OP_CHAIN;
}

bool has_operand(gh_opcode code, enum operand operand);
/* The operand that the `choice` of such an operation stands for, or zero. */
enum operand choice_operand(gh_opcode code);
bool collector_offers(const gh_collector *collector, gh_opcode code);

/* The names that an operand can take. NULL after the last. */
const char *choice_name(const gh_collector *collector, enum operand operand, size_t choice);

/* The slots that an operation names, from left to right. */
typedef struct op_slots {
  gh_slot *items[3];
  size_t count;
} op_slots;

op_slots slots_of(gh_op *op);

/* Whether the checker can be given the operation, whose slots and choice exist. If not, and `cause`
 * is not NULL, it says why. */
bool is_valid_op(const gh_collector *collector, const gh_op *op, gh_error *cause);

#endif
