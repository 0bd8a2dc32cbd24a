#include "commands.h"

#include "../report/json.h"
#include "../report/text.h"
#include "../specs/blame.h"
#include "../trace/syntax.h"
#include "../trace/write.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_setting(gh_setting setting) {
  printf("  set %s ", setting.name);
  if (!setting.choices)
    printf("%" PRIu64 "..%" PRIu64, setting.min, setting.max);
  for (uint64_t i = 0; setting.choices && i <= setting.max; i++)
    printf("%s%s", i > 0 ? "|" : "", setting.choices[i]);
  fputs(": ", stdout);
  put_text(stdout, setting.description);
  fputs(" (standard: ", stdout);
  write_setting_value(stdout, &setting, setting.standard);
  puts(")");
}

static void print_fault(const gh_fault *fault, bool is_harmless) {
  printf("  fault %s: ", fault->name);
  put_text(stdout, fault->description);
  for (size_t i = 0; i < GH_MAX_FAULT_INVARIANTS && fault->invariants[i]; i++) {
    fputs(i == 0 ? " (" : " or ", stdout);
    put_text(stdout, fault->invariants[i]);
  }
  puts(is_harmless ? "; harmless)" : ")");
}

static void print_names(const gh_collector *collector, enum operand operand, const char *label) {
  size_t count = 0;
  for (const char *name; (name = choice_name(collector, operand, count)); count++)
    printf("%s %s", count == 0 ? label : ",", name);
  if (count > 0)
    putchar('\n');
}

static void print_kind(const gh_kind *kind) {
  printf("  kind %s: %s", kind->name, *kind->head || *kind->element ? kind->head : "no fields");
  if (*kind->element)
    printf("%s%s, %" PRIu32 " to %" PRIu32 " times", *kind->head ? ", then " : "", kind->element,
           kind->min_length, kind->max_length);
  putchar('\n');
}

static void print_root_set(const gh_root_set *set) {
  printf("  root set %s: %s", set->name, set->layout);
  if (!*set->layout)
    printf("a stack of %" PRIu32 " slots; frames", set->capacity);
  for (uint32_t i = 0; i < gh_count_strings(set->frames); i++)
    printf(" %" PRIu32 "=%s", i, set->frames[i]);
  putchar('\n');
}

static void print_collector(const plugin *loaded) {
  const gh_collector *collector = loaded->collector;
  printf("%s: ", collector->name);
  put_text(stdout, collector->description);
  if (collector->runtime_version) {
    fputs("\n  version: ", stdout);
    put_text(stdout, collector->runtime_version);
  }
  putchar('\n');
  GH_EACH (kind, collector->kinds)
    print_kind(kind);
  print_names(collector, PLACE, "  edges:");
  GH_EACH (set, collector->root_sets)
    print_root_set(set);
  print_names(collector, OPERATION, "  operations:");
  print_names(collector, HAZARD, "  hazards:");
  print_names(collector, SAFEPOINT, "  safepoints:");
  GH_EACH (setting, collector->settings)
    print_setting(*setting);
  bool *harmless = harmless_faults(loaded);
  for (size_t i = 0; i < collector->faults.count; i++)
    print_fault(&collector->faults.items[i], harmless && harmless[i]);
  free(harmless);
}

/* A runtime whose library has gone does not hide the others. */
exit_code command_list(const options *given) {
  path_list shipped = shipped_collectors();
  const path_list *names = given->operands.count > 0 ? &given->operands : &shipped;
  json_t *list = value_of(given, OPTION_JSON) ? json_array() : NULL;
  exit_code result = EXIT_HELD;
  GH_EACH (name, *names) {
    gh_error error;
    const plugin *loaded = load_plugin(*name, &error);
    if (!loaded) {
      complain(&error);
      result = names == &shipped ? result : EXIT_BAD_INPUT;
    } else if (list) {
      json_array_append_new(list, plugin_json(loaded));
    } else {
      fputs(name == names->items ? "" : "\n", stdout);
      print_collector(loaded);
    }
  }
  if (list)
    print_json(list);
  path_list_free(&shipped);
  return result;
}
