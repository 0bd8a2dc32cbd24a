/* Turns a saved state into a short key and back, with no loss. */
#ifndef HARNESS_CODEBOOK_H
#define HARNESS_CODEBOOK_H

#include "rows.h"

#include <ghostheap/saving.h>

/* What the codebooks of several processes share, so that they agree. */
typedef struct glossary glossary;

glossary *glossary_create(void);
void glossary_free(glossary *self);
/* For when all who used it have been killed. */
void glossary_recover(glossary *self);

typedef struct codebook codebook;

/* These pieces are those of a fresh heap, which is its present state at first. */
codebook *codebook_create(glossary *shared, const gh_piece *pieces, size_t count);
void codebook_free(codebook *self);

/* Makes this the present state, and says how it differs from the one before. */
gh_revisions decode(codebook *self, state_key state);
/* The key of the present state with these revisions, each of a different piece. It lasts until the
 * next call. It has no limbs if the states have proved too varied for any key. */
state_key encode(codebook *self, gh_revisions revisions);

#endif
