#include "child.h"

#include "linux.h"
#include "process.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

child start_child(int output) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    die_of("connect to a child");
  pid_t id = fork_child(output);
  close(ends[id != 0]);
  return (child){id, ends[id == 0]};
}

int end_child(child *self) {
  int status = 0;
  if (self->id) {
    kill(self->id, SIGKILL);
    waitpid(self->id, &status, 0);
    close(self->channel);
  }
  *self = (child){0};
  return status;
}

bool was_killed(int status) {
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

bool pass_turn(child self) {
  return send(self.channel, "", 1, MSG_NOSIGNAL) == 1;
}

bool await_turn(child self) {
  char byte;
  return read(self.channel, &byte, 1) == 1;
}
