#include "points.h"

#include "../system/files.h"

#include <string.h>

size_t look_up_point(const atlas *self, const gh_point *point) {
  GH_EACH (known, *self)
    if (known->number == point->number && strcmp(known->file, point->file) == 0)
      return (size_t)(known - self->items);
  return self->count;
}

size_t enter_point(atlas *self, const gh_point *point) {
  size_t number = look_up_point(self, point);
  if (number == self->count)
    GH_PUSH(*self, *point);
  return number;
}

char *file_of(const gh_point *point, const char *studied) {
  if (!gh_is_folder(studied))
    return gh_format("%s", studied);
  return gh_format("%s%s%s", studied, has_suffix(studied, "/") ? "" : "/", point->file);
}
