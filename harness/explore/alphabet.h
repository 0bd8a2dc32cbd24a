/* The bounds of an exploration, and the operations that lie within them. */
#ifndef HARNESS_ALPHABET_H
#define HARNESS_ALPHABET_H

#include "../trace/trace.h"

enum { MOST_LETTERS = 1 << 15, MOST_EXPLORED_ROOTS = 32 };
enum { MOST_NESTING = 2 }; /* of hazards, and of one handle's protections */

typedef struct bounds {
  uint32_t cells;
  uint32_t roots;
  uint32_t length;  /* a kind whose least is more has only that */
  uint32_t kinds;   /* a bit for each */
  uint64_t without; /* a bit for each gh_opcode */
} bounds;

typedef struct letter {
  gh_op op;
  uint32_t twins; /* bit i: it names register i + 1 before it names register i, if it does */
} letter;

typedef struct alphabet {
  GH_VECTOR(letter) letters;
  bounds bounds;
  const trace_header *header;
  uint32_t most_fields; /* numbered ones, of any object that it makes */
} alphabet;

/* The caller frees `letters` either way. */
bool spell_alphabet(alphabet *self, const trace_header *header, bounds limits, gh_error *error);
/* Whether the collector offers it and it is within bounds. One that stands for a series of others
 * never is. */
bool is_explored(const alphabet *self, gh_opcode code);
uint32_t longest_length(const alphabet *self, const gh_kind *kind);
/* The values that the number or count of such an operation takes, in words, or NULL. */
const char *describe_numbers(gh_opcode code);

/* Puts the numbers of the letters that apply and keep within bounds in `list`, and counts them. If
 * `symmetric`, it leaves out one of any two that differ only in registers that hold the same. */
size_t list_letters(const alphabet *self, const gh_checker *checker, bool symmetric,
                    uint32_t *list);

#endif
