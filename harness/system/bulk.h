/* Memory for tables that may fill the machine, from Linux itself. */
#ifndef HARNESS_BULK_H
#define HARNESS_BULK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero is empty. */
typedef struct bulk {
  void *start;
  size_t bytes;
} bulk;

/* Keeps what it holds without copying it, and adds zeros. If false, it is as it was. It is in huge
 * pages where there are any, and children do not inherit it. */
bool resize_bulk(bulk *self, size_t bytes);
void free_bulk(bulk *self);

uint64_t physical_memory(void);

#endif
