/* The points of the studied files, numbered alike for all the collectors whose specs have them. */
#ifndef HARNESS_POINTS_H
#define HARNESS_POINTS_H

#include <ghostheap/spec.h>

typedef GH_VECTOR(gh_point) atlas;

/* The count of points, if it has not this one. */
size_t look_up_point(const atlas *self, const gh_point *point);
/* A point that is new is added at the end. */
size_t enter_point(atlas *self, const gh_point *point);
/* The file that a point is in, given the file or folder that was studied. The caller frees it. */
char *file_of(const gh_point *point, const char *studied);

#endif
