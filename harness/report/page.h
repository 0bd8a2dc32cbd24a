/* A film as one page of HTML that needs nothing else. */
#ifndef HARNESS_PAGE_H
#define HARNESS_PAGE_H

#include "film.h"

/* Without Graphviz the abstract graph is a plain column; the page and standard error say so. */
void write_page(FILE *out, const json_t *dossier, const film *made);

#endif
