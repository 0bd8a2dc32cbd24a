/* What the shells call, with the words after the program's name. It prints what the last word can
 * become, one a line, with any description after a tab. Where that is a path, it prints /files or
 * /folders, and leaves the rest to the shell. */
#include "table.h"

#include "../report/text.h"
#include "../trace/syntax.h"

#include <stdlib.h>
#include <string.h>

typedef struct completion {
  const char *word;
  const char *value; /* the part of it that is being completed */
  const command *command;
  options earlier;
  bool has_offers;
} completion;

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static void offer(completion *self, const char *candidate, const char *description) {
  if (!starts_with(candidate, self->value))
    return;
  self->has_offers = true;
  char *line = gh_format("%.*s%s%s%s", (int)(self->value - self->word), self->word, candidate,
                         description ? "\t" : "", description ? description : "");
  line[strcspn(line, "\n")] = '\0';
  put_text(stdout, line);
  putchar('\n');
  free(line);
}

static void offer_each(completion *self, const char *const *choices) {
  for (; choices && *choices; choices++)
    offer(self, *choices, NULL);
}

/* The next word of each command that starts with `group`, which is empty or ends in a space. */
static void offer_commands(completion *self, const char *group) {
  char last[GH_MAX_NAME] = "";
  for (const command *listed = commands; listed->summary; listed++) {
    if (!starts_with(listed->name, group))
      continue;
    const char *rest = listed->name + strlen(group);
    size_t length = strcspn(rest, " ");
    bool is_new = strlen(last) != length || !starts_with(rest, last);
    snprintf(last, sizeof last, "%.*s", (int)length, rest);
    if (is_new)
      offer(self, last, rest[length] ? NULL : listed->summary);
  }
}

static void offer_options(completion *self) {
  for (int i = 0; i < OPTION_COUNT; i++) {
    char *spelt = gh_format("--%s", option_forms[i].name);
    if (accepts(self->command->options, i))
      offer(self, spelt, option_forms[i].help);
    free(spelt);
  }
}

/* By the capitals that stand for a value in the help. */
static void offer_for_placeholder(completion *self, const char *placeholder) {
  if (strstr(placeholder, "COLLECTOR")) {
    path_list names = shipped_collectors();
    GH_EACH (name, names)
      offer(self, *name, NULL);
    path_list_free(&names);
    if (!self->has_offers)
      puts("/files");
  } else if (strcmp(placeholder, "DIR") == 0) {
    puts("/folders");
  } else if (strstr(placeholder, "FILE") || strstr(placeholder, "TRACE") ||
             strstr(placeholder, "OLD")) {
    puts("/files");
  }
}

/* The one that the earlier words name, by itself or through a trace. */
static const gh_collector *collector_in_question(const completion *self) {
  const path_list *operands = &self->earlier.operands;
  const char *name = value_of(&self->earlier, OPTION_COLLECTOR);
  gh_error ignored;
  if (!name && operands->count > 0 && strstr(self->command->operands, "COLLECTOR"))
    name = operands->items[0];
  if (name) {
    const plugin *loaded = load_plugin(name, &ignored);
    return loaded ? loaded->collector : NULL;
  }
  script_list scripts = {0};
  load_scripts(&scripts, operands, &(options){0}, NULL, &ignored);
  const gh_collector *found = scripts.count > 0 ? scripts.items[0].trace.header.collector : NULL;
  script_list_free(&scripts);
  return found;
}

static void offer_settings(completion *self, const gh_collector *collector) {
  const char *typed = self->value;
  for (size_t i = 0; i < setting_count(collector); i++) {
    gh_setting setting = setting_at(collector, i);
    char *start = gh_format("%s=", setting.name);
    bool is_named = starts_with(typed, start);
    self->value = typed + (is_named ? strlen(start) : 0);
    if (!is_named)
      offer(self, start, setting.description);
    for (uint64_t j = 0; is_named && setting.choices && j <= setting.max; j++)
      offer(self, setting.choices[j], NULL);
    free(start);
  }
}

static void offer_faults(completion *self, const gh_collector *collector) {
  offer(self, "none", NULL);
  GH_EACH (fault, collector->faults)
    offer(self, fault->name, fault->description);
}

static void offer_kinds(completion *self, const gh_collector *collector) {
  GH_EACH (kind, collector->kinds)
    offer(self, kind->name, NULL);
}

static void offer_operations(completion *self, const gh_collector *collector) {
  for (int code = 0; code < GH_OPCODE_COUNT; code++)
    if (collector_offers(collector, (gh_opcode)code))
      offer(self, op_forms[code].name, NULL);
}

static void offer_values(completion *self, int which) {
  static void (*const from_collector[OPTION_COUNT])(completion *, const gh_collector *) = {
      [OPTION_FAULT] = offer_faults,
      [OPTION_SET] = offer_settings,
      [OPTION_KIND] = offer_kinds,
      [OPTION_WITHOUT] = offer_operations};
  const gh_collector *collector = from_collector[which] ? collector_in_question(self) : NULL;
  if (collector)
    from_collector[which](self, collector);
  offer_each(self, option_forms[which].choices);
  offer_for_placeholder(self, option_forms[which].value);
}

/* Which option with a value `word` is, if it is --NAME or --NAME=VALUE. Else OPTION_COUNT. */
static int option_in(const completion *self, const char *word) {
  for (int i = 0; i < OPTION_COUNT && starts_with(word, "--"); i++)
    if (accepts(self->command->options, i) && option_forms[i].value &&
        strcspn(word + 2, "=") == strlen(option_forms[i].name) &&
        starts_with(word + 2, option_forms[i].name))
      return i;
  return OPTION_COUNT;
}

static void offer_arguments(completion *self, const char *previous) {
  int awaited = strchr(previous, '=') ? OPTION_COUNT : option_in(self, previous);
  int joined = strchr(self->word, '=') ? option_in(self, self->word) : OPTION_COUNT;
  if (awaited < OPTION_COUNT) {
    offer_values(self, awaited);
  } else if (joined < OPTION_COUNT) {
    self->value = strchr(self->word, '=') + 1;
    offer_values(self, joined);
  } else if (*self->word == '-' || self->earlier.operands.count >= self->command->most_operands) {
    offer_options(self);
  } else {
    offer_for_placeholder(self, self->command->operands);
  }
}

exit_code command_complete(const options *given) {
  char **words = given->operands.items;
  size_t count = given->operands.count - 1;
  size_t used;
  gh_error ignored;
  completion self = {words[count], words[count]};
  self.command = count > 0 ? find_command(count, words, &used, &ignored) : NULL;
  if (self.command) {
    parse_options(&self.earlier, self.command->options, (int)(count - used + 1), words + used - 1,
                  &ignored);
    offer_arguments(&self, words[count - 1]);
    options_free(&self.earlier);
  } else if (count < 2) {
    char *group = count > 0 ? gh_format("%s ", words[0]) : gh_format("%s", "");
    offer_commands(&self, group);
    free(group);
  }
  return EXIT_HELD;
}
