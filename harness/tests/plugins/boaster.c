/* The plugin whose path is in BOASTER_PLUGIN, with the traits in BOASTER_TRAITS added. */
#define gh_plugin declared_as_constant
#include <ghostheap/plugin.h>
#undef gh_plugin

#include <dlfcn.h>
#include <stdlib.h>

__attribute__((visibility("default"))) gh_collector gh_plugin;

__attribute__((constructor)) static void make_table(void) {
  const char *traits = getenv("BOASTER_TRAITS");
  void *library = dlopen(getenv("BOASTER_PLUGIN"), RTLD_NOW);
  if (!traits || !library)
    abort();
  gh_plugin = *(const gh_collector *)dlsym(library, "gh_plugin");
  gh_plugin.traits |= (uint32_t)strtoul(traits, NULL, 10);
  gh_plugin.shutdown = NULL;
}
