#include "list.h"

#include "../ghost/region.h"

#include <stdlib.h>

uint64_t *gh_link_of(const gh_list *list, uint64_t address) {
  gh_node place = gh_region_get(&list->members, address);
  return place ? &list->links.items[place - 1] : NULL;
}

void gh_admit(gh_list *list, uint64_t address) {
  if (!list->unused) {
    GH_PUSH(list->links, 0);
    list->unused = list->links.count;
  }
  size_t place = list->unused;
  list->unused = list->links.items[place - 1];
  list->links.items[place - 1] = 0;
  gh_region_set(&list->members, address, (gh_node)place);
}

uint64_t gh_dismiss(gh_list *list, uint64_t address) {
  size_t place = gh_region_set(&list->members, address, GH_NO_ABS);
  uint64_t next = list->links.items[place - 1];
  list->links.items[place - 1] = list->unused;
  list->unused = place;
  return next;
}

void gh_list_clear(gh_list *list) {
  gh_region_clear(&list->members);
  list->links.count = 0;
  list->unused = 0;
}

void gh_list_free(gh_list *list) {
  gh_region_free(&list->members);
  free(list->links.items);
}
