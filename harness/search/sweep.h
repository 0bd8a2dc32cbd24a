#ifndef HARNESS_SWEEP_H
#define HARNESS_SWEEP_H

#include "account.h"

/* Runs a trace once for each request for memory that it makes, with just that one refused, and once
 * for each operation with all of its requests refused. The trace's own refusals are left out.
 * `*failure` is the first, or NULL, and is the caller's. False if the adapter or the spec is
 * unusable. */
bool sweep_refusals(const subject *checked, const trace *given, account *books, finding **failure,
                    gh_error *error);

#endif
