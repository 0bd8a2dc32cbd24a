/* Plugins that cannot be used. A definition on the command line chooses what else is wrong. */
#include <ghostheap/plugin.h>

#include <stdio.h>
#include <stdlib.h>

#if defined NO_TABLE
const gh_collector misnamed_table = {GH_PLUGIN_HEADER, .name = "malformed"};
#elif defined WRONG_VERSION
GH_PLUGIN = {.version = 99, .size = sizeof(gh_collector), .name = "malformed"};
#else
GH_PLUGIN = {GH_PLUGIN_HEADER, .name = "malformed"};
#endif

#ifdef CRASHING_CONSTRUCTOR
__attribute__((constructor)) static void crash(void) {
  fputs("no licence key\n", stderr);
  abort();
}
#endif
