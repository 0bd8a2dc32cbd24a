/* The miniature copying collector, whose own table is renamed `victim`, with one more checkpoint,
 * which it never reaches. */
#include <ghostheap/plugin.h>
#undef gh_plugin

__attribute__((visibility("default"))) gh_collector gh_plugin;

__attribute__((constructor)) static void make_table(void) {
  static const char *const checkpoints[] = {"forward", "scanned", "compacted"};
  gh_plugin = victim;
  gh_plugin.checkpoints.items = checkpoints;
  gh_plugin.checkpoints.count = sizeof checkpoints / sizeof *checkpoints;
  gh_plugin.faults.count = 0;
}
