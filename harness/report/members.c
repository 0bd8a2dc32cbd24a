#include "members.h"

#include <ghostheap/support.h>

json_t *member(const json_t *object, const char *key) {
  json_t *value = json_object_get(object, key);
  return json_is_null(value) ? NULL : value;
}

const char *text_in(const json_t *object, const char *key) {
  const char *text = json_string_value(member(object, key));
  return text ? text : "";
}

uint32_t number_in(const json_t *object, const char *key) {
  return (uint32_t)json_integer_value(member(object, key));
}

bool is_set_in(const json_t *object, const char *key) {
  return json_is_true(member(object, key));
}

json_t *item_with(const json_t *array, const char *key, const json_t *value) {
  EACH_ITEM (item, (json_t *)array)
    if (json_equal(member(item, key), value))
      return item;
  return NULL;
}

bool has_item(const json_t *array, const json_t *value) {
  EACH_ITEM (item, (json_t *)array)
    if (json_equal(item, value))
      return true;
  return false;
}

json_t *heap_list(const json_t *frame, const char *heap, const char *list) {
  return member(member(frame, heap), list);
}

char *place_name(const json_t *place) {
  if (!member(place, "memory"))
    return gh_format("%s", text_in(place, "address"));
  return gh_format("%s+%" JSON_INTEGER_FORMAT, text_in(place, "memory"),
                   json_integer_value(member(place, "offset")));
}
