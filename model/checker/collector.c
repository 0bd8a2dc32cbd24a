/* What follows from a collector's table. adopt.c checks the table itself. */
#include <ghostheap/collector.h>

#include <string.h>

uint32_t gh_count_strings(const char *const *strings) {
  uint32_t count = 0;
  while (strings && strings[count])
    count++;
  return count;
}

bool gh_fault_declares(const gh_fault *fault, const char *invariant) {
  for (size_t i = 0; i < GH_MAX_FAULT_INVARIANTS && fault->invariants[i]; i++)
    if (strcmp(fault->invariants[i], invariant) == 0)
      return true;
  return false;
}

uint32_t gh_kind_field_count(const gh_kind *kind, uint32_t length) {
  return (uint32_t)(strlen(kind->head) + length * strlen(kind->element));
}

bool gh_find_links(const gh_kind *kind, gh_links *links) {
  size_t head = strlen(kind->head);
  size_t element = strlen(kind->element);
  size_t end = gh_kind_field_count(kind, GH_MIN(kind->max_length, 2));
  size_t found = 0;
  links->length = kind->min_length;
  for (size_t field = 0; field < end && found < 2; field++) {
    size_t place = field < head ? field : (field - head) % element;
    if ((field < head ? kind->head : kind->element)[place] != 'p')
      continue;
    links->fields[found++] = (uint32_t)field;
    if (field >= head)
      links->length = GH_MAX(links->length, (uint32_t)((field - head) / element + 1));
  }
  return found == 2 && !(kind->weakness & GH_WEAK_VALUES);
}

gh_slot gh_first_slot_of(const gh_collector *collector, uint32_t register_count, size_t set) {
  gh_slot slot = register_count;
  for (size_t i = 0; i < set; i++)
    slot += collector->root_sets.items[i].capacity;
  return slot;
}

void gh_print_slot(FILE *out, const gh_collector *collector, uint32_t register_count,
                   gh_slot slot) {
  if (slot < register_count - 1) {
    fprintf(out, "r%u", slot);
  } else if (slot < register_count) {
    fputs("nil", out);
  } else {
    const gh_root_set *set = collector->root_sets.items;
    for (slot -= register_count; slot >= set->capacity; set++)
      slot -= set->capacity;
    fprintf(out, "%s.%u", set->name, slot);
  }
}
