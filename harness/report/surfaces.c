#include "surfaces.h"

#include "../trace/syntax.h"

static const struct {
  const char *phrase;
  enum operand names;
} classes[GH_SURFACE_CLASS_COUNT] = {
    [GH_SURFACE_REGISTERS] = {"registers"},         [GH_SURFACE_ROOT_SET] = {"root set ", ROOT_SET},
    [GH_SURFACE_EDGE] = {"edge ", PLACE},           [GH_SURFACE_FIELDS] = {"fields of ", KIND},
    [GH_SURFACE_ELEMENTS] = {"elements of ", KIND}, [GH_SURFACE_KEYS] = {"keys of ", KIND},
    [GH_SURFACE_VALUES] = {"values of ", KIND},     [GH_SURFACE_LEAF] = {"kind ", KIND},
};

path_list unexercised_surfaces(const gh_collector *collector, const gh_tally *tally) {
  gh_surfaces left = gh_surfaces_left(collector, &tally->surfaces);
  path_list names = {0};
  for (size_t i = 0; i < GH_SURFACE_CLASS_COUNT; i++) {
    for (uint32_t bits = left.survived[i] | left.moved[i]; bits != 0; bits &= bits - 1) {
      size_t which = (size_t)__builtin_ctz(bits);
      GH_PUSH(names,
              gh_format("%s%s%s", classes[i].phrase,
                        classes[i].names ? choice_name(collector, classes[i].names, which) : "",
                        left.survived[i] >> which & 1 ? "" : " (never moved)"));
    }
  }
  return names;
}
