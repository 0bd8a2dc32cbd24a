/* What marking does with containers. It passes over their weak pointers. Once nothing is gray, the
 * other functions here each go through all the containers. */
#ifndef COLLECTORS_WEAK_H
#define COLLECTORS_WEAK_H

#include "containers.h"
#include "marker.h"

/* Shades what the container would surely keep alive if it were this weak. */
void weak_shade_contents(marker *marking, object *container, word weakness);

/* Shades the value under each weak key that has been reached. If that turns anything gray, more
 * keys may be reached, so it must be done again. */
void weak_shade_ephemerons(marker *marking, const container_set *all);

/* In the containers that have been reached, clears those pointers to white objects that are weak
 * by `side`, which is WEAK_KEYS or WEAK_VALUES. An entry goes as a whole. */
void weak_clear(marker *marking, container_set *all, word side);

/* Takes the white containers off the list, and their entries back. */
void weak_forget_dead(marker *marking, container_set *all);

#endif
