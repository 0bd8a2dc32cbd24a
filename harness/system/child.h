/* A forked child that works when it is told to. A byte on its channel says "go on" one way, and
 * "done" the other. The work itself lies in shared memory. */
#ifndef HARNESS_CHILD_H
#define HARNESS_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* All zero is no child. */
typedef struct child {
  pid_t id;
  int channel;
} child;

/* As fork_child. In the child, the result has no `id`, and the other end of the channel. */
child start_child(int output);
/* Ends it at once, and returns its status. One that has begun to exit keeps its own. */
int end_child(child *self);
/* Whether that status is of SIGKILL, which no collector sends itself. */
bool was_killed(int status);

/* False if the other end has gone. `await_turn` blocks until it has passed the turn, or gone. */
bool pass_turn(child self);
bool await_turn(child self);

#endif
