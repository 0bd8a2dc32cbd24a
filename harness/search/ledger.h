/* The findings that a search has on file or has reported, so that it can tell what is new. */
#ifndef HARNESS_LEDGER_H
#define HARNESS_LEDGER_H

#include "finding.h"

typedef struct ledger_entry {
  signature signature;
  size_t length;
  bool is_on_file;
  finding *unshrunk; /* NULL, or one on file that is yet to be entered as it shrinks */
} ledger_entry;

/* All zero is empty. */
typedef GH_VECTOR(ledger_entry) ledger;

typedef enum novelty {
  NOVELTY_NEW,
  NOVELTY_AKIN, /* it elaborates one that is on file */
  NOVELTY_ON_FILE,
  NOVELTY_REPORTED,
} novelty;

/* Takes over a finding that need not have been shrunk. */
void put_on_file(ledger *self, finding *known);
void enter_finding(ledger *self, const finding *shrunk, bool is_on_file);
novelty novelty_of(ledger *self, const finding *shrunk);
/* For finding.is_familiar; the context is the ledger. */
bool is_in_ledger(const void *context, const finding *form);
void ledger_free(ledger *self);

#endif
