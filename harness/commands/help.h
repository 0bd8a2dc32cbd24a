#ifndef HARNESS_HELP_H
#define HARNESS_HELP_H

#include "table.h"

void print_usage(FILE *out);
void print_help(FILE *out, const command *chosen);

#endif
