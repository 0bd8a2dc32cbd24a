/* A part cannot know how a collector numbers its faults, so it asks for its own by name. One is
 * offered by just those collectors that have an entry of that name, anywhere in their lists. */
#ifndef COLLECTORS_FAULTS_H
#define COLLECTORS_FAULTS_H

#include <ghostheap/ghost.h>

#define PART_FAULT(host, name)                                                                     \
  (GH_GHOST_ENABLED && (host)->fault != GH_NO_FAULT && fault_is_named((host)->fault, name))

bool fault_is_named(uint32_t fault, const char *name) __attribute__((cold, pure));

#endif
