#include "points.h"

#include "../system/files.h"

#include <string.h>

size_t enter_point(atlas *self, const gh_point *point) {
  GH_EACH (known, *self)
    if (known->number == point->number && strcmp(known->file, point->file) == 0)
      return (size_t)(known - self->items);
  GH_PUSH(*self, *point);
  return self->count - 1;
}

char *file_of(const gh_point *point, const char *studied) {
  if (!gh_is_folder(studied))
    return gh_format("%s", studied);
  return gh_format("%s%s%s", studied, has_suffix(studied, "/") ? "" : "/", point->file);
}
