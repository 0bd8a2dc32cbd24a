#include "faults.h"

#include <string.h>

bool fault_is_named(uint32_t fault, const char *name) {
  return strcmp(gh_plugin.faults.items[fault].name, name) == 0;
}
