/* The mark loop, for any layout of objects. An item is a number that stands for an object, such as
 * its address or its place in a table. The collector keeps the colours, and adds each item that it
 * turns gray. One that finds the stack full only widens a range of items, which is searched when
 * the stack is empty. So marking allocates nothing, and a small stack costs only time. */
#ifndef COLLECTORS_GRAY_SET_H
#define COLLECTORS_GRAY_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set `stack`, `capacity` and `host`, and leave the rest zero. */
typedef struct gray_set {
  uintptr_t *stack;
  size_t depth;
  size_t capacity;
  uintptr_t overflow_start;
  uintptr_t overflow_end;
  struct gh_host *host;
} gray_set;

typedef struct gray_policy {
  /* Shades what a gray item points to, and makes it black. Nothing else may end its being gray. */
  void (*scan)(void *collector, uintptr_t item);
  /* The least item of any colour that is not below `from`. There is one. */
  uintptr_t (*next_item)(void *collector, uintptr_t from);
  bool (*is_gray)(void *collector, uintptr_t item);
} gray_policy;

void gray_set_add(gray_set *self, uintptr_t item);
bool gray_set_is_empty(const gray_set *self);

/* Looks at items until none is gray, or at `budget` of them. Returns how many it looked at. */
size_t gray_set_drain(gray_set *self, const gray_policy *policy, void *collector, size_t budget);

#endif
