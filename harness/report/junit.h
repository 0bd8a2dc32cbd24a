#ifndef HARNESS_JUNIT_H
#define HARNESS_JUNIT_H

#include "../search/account.h"

/* A replay has a test case for each trace. A search has one for each finding, or else just one. */
bool write_junit(const char *path, const account *books, const subject *checked, gh_error *error);

#endif
