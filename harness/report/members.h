/* Reading the JSON of a film. What is missing or null reads as empty, or as zero. */
#ifndef HARNESS_MEMBERS_H
#define HARNESS_MEMBERS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Declares `item` as each item of an array in turn. */
#define EACH_ITEM(item, array)                                                                     \
  for (json_t *item##_list = (array), *(item) = NULL; item##_list; item##_list = NULL)             \
    for (size_t item##_index = 0; ((item) = json_array_get(item##_list, item##_index));            \
         item##_index++)

/* NULL for null too. */
json_t *member(const json_t *object, const char *key);
const char *text_in(const json_t *object, const char *key);
uint32_t number_in(const json_t *object, const char *key);
bool is_set_in(const json_t *object, const char *key);

/* The first object of an array whose `key` has this value, or NULL. */
json_t *item_with(const json_t *array, const char *key, const json_t *value);
bool has_item(const json_t *array, const json_t *value);

/* "concrete" or "abstract", and one of its lists. */
json_t *heap_list(const json_t *frame, const char *heap, const char *list);
/* Such as "cells+24", or else the address. The caller frees it. */
char *place_name(const json_t *place);

#endif
