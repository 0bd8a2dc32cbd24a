/* Runs a trace under a camera, and makes a film of what comes back. */
#ifndef HARNESS_FILM_H
#define HARNESS_FILM_H

#include "../search/account.h"
#include "camera.h"

typedef struct film {
  json_t *frames; /* in order, and at least one */
  size_t wanted;  /* its place among them */
  trace performed;
  finding *failure; /* or NULL */
  account books;    /* with a doubt if the runs did not end alike */
} film;

/* The caller frees the film either way. False if the subject is unusable or has no such step. */
bool make_film(film *self, const subject *checked, const trace *given, const shot_list *shots,
               gh_error *error);
void film_free(film *self);

#endif
