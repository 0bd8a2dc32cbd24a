/* Reports for programs. */
#ifndef HARNESS_JSON_H
#define HARNESS_JSON_H

#include "../search/account.h"

#include <jansson.h>

json_t *string_json(const char *text);
json_t *finding_json(const finding *found);
/* With a subject, it also says which clauses were evaluated. */
json_t *account_json(const account *books, const subject *checked);
json_t *plugin_json(const plugin *loaded);
/* Prints the value on a line of standard output, and releases it. */
void print_json(json_t *value);

#endif
