/* The collector that `new` writes, whose table is renamed `victim`. Every text that a plugin is
 * free to choose is hostile here, and so is what it prints before it crashes. */
#include <ghostheap/plugin.h>
#undef gh_plugin

#include "heckle.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((visibility("default"))) gh_collector gh_plugin;

enum { CRASHES, GIVES_UP };

static const gh_fault faults[] = {[CRASHES] = {"crashes", HECKLE, {"Crash", HECKLE}},
                                  [GIVES_UP] = {"gives-up", HECKLE, {"Crash"}}};
static const gh_setting settings[] = {{"mood", HECKLE}};
static gh_host *host;

static void *open_heap(gh_host *given) {
  host = given;
  return victim.open(host);
}

static void collect(void *heap) {
  if (host->fault == CRASHES) {
    fputs(HECKLE, stderr);
    abort();
  }
  if (host->fault == GIVES_UP)
    host->give_up(host, HECKLE);
  victim.collect(heap);
}

__attribute__((constructor)) static void make_table(void) {
  gh_plugin = victim;
  gh_plugin.name = "toy";
  gh_plugin.description = HECKLE;
  gh_plugin.runtime_version = HECKLE;
  gh_plugin.faults = (__typeof__(gh_plugin.faults))GH_LIST(faults);
  gh_plugin.settings = (__typeof__(gh_plugin.settings))GH_LIST(settings);
  gh_plugin.open = open_heap;
  gh_plugin.collect = collect;
}
