/* Finds and loads collectors. A loaded plugin lasts as long as the process. */
#ifndef HARNESS_PLUGINS_H
#define HARNESS_PLUGINS_H

#include "../system/files.h"

#include <ghostheap/collector.h>
#include <ghostheap/stores.h>

typedef struct plugin {
  const gh_collector *collector;
  void *library;
  gh_store_log *stores; /* NULL unless it has store hooks */
  char *path;
  bool shipped;
} plugin;

/* `part` within the installation, such as "include". The caller frees it. */
char *installed_path(const char *part);
/* The same, within the folder of the shipped collectors and specs. */
char *library_path(const char *part);

/* The names of the shipped collectors, in order. */
path_list shipped_collectors(void);
/* Never reads `name` as a path. An error is a cause with no place. */
const plugin *load_shipped_plugin(const char *name, gh_error *cause);
/* A shipped collector's name, or a plugin's path. */
const plugin *load_plugin(const char *name_or_path, gh_error *error);
/* The same collector as it is shipped "observed" by store hooks or "instrumented" for AFL++, or
 * else the plugin itself. */
const plugin *load_other_build(const plugin *plain, const char *kind, gh_error *error);

#endif
