#ifndef HARNESS_SWEEP_H
#define HARNESS_SWEEP_H

#include "account.h"

/* Runs a trace twice for each request for memory that it or its start makes: with just that one
 * refused, and with the rest of that operation's too. The trace's own refusals are left out.
 * `*failure` is the first, or NULL, and is the caller's. False if the adapter or the spec is
 * unusable. */
bool sweep_refusals(const subject *checked, const trace *given, account *books, finding **failure,
                    gh_error *error);

#endif
