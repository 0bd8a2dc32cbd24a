/* Between recipes and traces. */
#ifndef HARNESS_DECODER_H
#define HARNESS_DECODER_H

#include "generator.h"
#include "recipe.h"

/* Sets the settings that are free. */
void adopt_settings(const recipe *given, trace_header *header);
/* Feeds the steps to the sink, and then an ending. The checker's heap is fresh. */
void follow_recipe(const recipe *given, const trace_header *header, const gh_checker *checker,
                   op_sink *sink, void *context);

recipe_step literal_step(const gh_op *op);
/* As much as fits. A number or setting beyond what a search would try comes back as another. */
void write_recipe(recipe *to, const trace_header *header, const gh_op *ops, size_t count);

#endif
