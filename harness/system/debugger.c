#include "debugger.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

bool is_being_traced(void) {
  static const char label[] = "TracerPid:\t";
  FILE *status = fopen("/proc/self/status", "re");
  bool is_traced = false;
  for (char line[256]; status && fgets(line, sizeof line, status);)
    is_traced |= strncmp(line, label, strlen(label)) == 0 && line[strlen(label)] != '0';
  if (status)
    fclose(status);
  return is_traced;
}

/* A tracer is told even of a signal that is ignored. */
void stop_in_debugger(void) {
  struct sigaction before;
  sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
  raise(SIGTRAP);
  sigaction(SIGTRAP, &before, NULL);
}
