/* Bugs that can be planted in any collector, by wrapping the callbacks of its table. A process has
 * one such table at a time. */
#ifndef HARNESS_SABOTAGE_H
#define HARNESS_SABOTAGE_H

#include <ghostheap/plugin.h>

/* `collect` overlooks the registers. They are cleared behind the checker's back, and peeks go on
 * seeing what was there. The trace must leave them alone afterwards. */
void drop_roots(gh_collector *table);

/* Memory that children share. */
typedef struct undoing {
  bool is_under_way; /* so a crash now is not the planted bug's */
} undoing;

enum { OF_STORES = 1 << 0, OF_ROOTS = 1 << 1 /* `copy` and `load` */ };

/* The write is made, and then each word of lent memory that it changed is put back, unless the
 * peeks need that word to see the new value. */
void skip_barriers(gh_collector *table, unsigned which, undoing *notes);

#endif
