/* The ghost state between two operations, written out in pieces with its nodes renamed. */
#ifndef GHOSTHEAP_CHECKER_IMAGE_H
#define GHOSTHEAP_CHECKER_IMAGE_H

#include "internal.h"

#include <ghostheap/saving.h>

typedef struct gh_outline {
  _Alignas(gh_piece) uint32_t node_count;
  uint32_t field_count;
  bool tracing;
} gh_outline;

typedef struct gh_saved_node {
  _Alignas(gh_piece) gh_node_record record;
  uintptr_t addresses[3]; /* in toAbs, r2 and `placed` */
} gh_saved_node;

/* The other members lie within `pieces`. What is not in use is zero. */
typedef struct gh_image {
  gh_piece *pieces;
  size_t count;
  gh_value *roots;
  gh_outline *outline;
  gh_saved_node *nodes; /* from node 1 on */
  size_t node_capacity;
  gh_value *fields;
  size_t field_capacity;
  unsigned char *extras; /* what only some collectors need, such as stacks and finalizers */
  size_t extra_bytes;
  bool has_dropped_nodes; /* perhaps, of the state that was last packed */
  gh_node *names;         /* working memory: by the checker's name of a node, the image's */
  gh_node *order;         /* and the converse */
} gh_image;

void gh_image_init(gh_image *image, gh_checker *checker, size_t most_objects, size_t most_fields);
void gh_image_free(gh_image *image);

/* False if the state does not fit. */
bool gh_pack(gh_image *image, gh_checker *checker);
void gh_unpack(const gh_image *image, gh_checker *checker);
/* Whether the state surely differs from the image, which was unpacked into it, in nothing but what
 * its roots and fields hold. */
bool gh_has_shape_of(const gh_checker *checker, const gh_image *image);

#endif
