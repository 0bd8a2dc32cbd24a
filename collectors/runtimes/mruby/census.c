/* Seeing objects end. They are slots of pages, so the allocator does not tell. Instead each has a
 * flag, and after a sweep those have ended whose slot is free, or has lost the flag to a newer
 * object, or is in a page that was given back and so is poison. */
#include "heap.h"

/* None of mruby's own types uses this bit. */
enum { ENROLLED = 1 << 16 };

bool is_enrolled(const struct RBasic *object) {
  return object->flags & ENROLLED;
}

void take_census(mruby_heap *heap) {
  size_t kept = 0;
  for (size_t i = 0; i < heap->resident_count; i++) {
    resident each = heap->residents[i];
    if (each.object->tt == each.type && is_enrolled(each.object))
      heap->residents[kept++] = each;
    else
      heap->host->destroyed(heap->host, each.identity);
  }
  heap->resident_count = kept;
  heap->may_have_swept = false;
}

/* There has been a census since the object was made, if its slot can have been another's. */
void enrol(mruby_heap *heap, struct RBasic *object, gh_node identity) {
  if (heap->resident_count == heap->resident_room) {
    heap->resident_room = 2 * heap->resident_room + 16;
    heap->residents = heap->host->reallocate_surely(heap->host, heap->residents,
                                                    heap->resident_room * sizeof(resident));
  }
  object->flags |= ENROLLED;
  heap->residents[heap->resident_count++] = (resident){object, object->tt, identity};
}
