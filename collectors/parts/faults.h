/* The planted faults of the parts that marksweep and cheney share. Each collector numbers its own
 * after these, and adapter.h describes them. */
#ifndef COLLECTORS_FAULTS_H
#define COLLECTORS_FAULTS_H

#include <ghostheap/ghost.h>

enum {
  DENSE_MASK_CUT_SHORT,
  SPARSE_LIST_CUT_SHORT,
  TABLE_CUT_SHORT,
  SKIPS_LAST_ELEMENT,
  LENGTH_IS_FIRST_EXTENT,
  WRONG_DESCRIPTOR,
  DIRTY_FIELDS,
  DIRTY_PADDING,
  SKIPS_LAST_SEGMENT,
  BITMAP_REPEATS,
  SKIPS_OLDEST_FRAME,
  SKIPS_LAST_CALL_SITE,
  COMPRESSES_TOO_MUCH,
  PAST_END_IS_NEXT_OBJECT,
  HEAP_START_IS_INSIDE,
  HEAP_END_IS_OUTSIDE,
  SHARED_FAULT_COUNT,
};

#endif
