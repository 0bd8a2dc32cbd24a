#include "trace.h"

#include "syntax.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const gh_setting run_settings[RUN_SETTING_COUNT] = {
    [SETTING_ROOTS] = {"roots", "how many registers there are", 8, 1, .max = MAX_ROOTS},
    [SETTING_DEPTH] = {"depth", "how much of what the plugin offers is used",
                       .choices = (const char *const[]){"graph", "memory", "ghost", NULL}},
    [SETTING_TIMEOUT] = {"timeout", "the milliseconds after which an operation has hung", 2000, 10,
                         .max = 3600000},
    [SETTING_STRESS] = {"gc-stress", "whether every allocation collects", .max = 1,
                        .choices = (const char *const[]){"off", "on", NULL}},
};

size_t setting_count(const gh_collector *collector) {
  return RUN_SETTING_COUNT + collector->settings.count;
}

gh_setting setting_at(const gh_collector *collector, size_t index) {
  if (index >= RUN_SETTING_COUNT)
    return collector->settings.items[index - RUN_SETTING_COUNT];
  gh_setting setting = run_settings[index];
  if (index == SETTING_DEPTH)
    setting.standard = setting.max = collector->depth;
  return setting;
}

trace_header standard_header(const gh_collector *collector) {
  trace_header header = {.collector = collector, .fault = GH_NO_FAULT};
  for (size_t i = 0; i < setting_count(collector); i++)
    header.settings[i] = setting_at(collector, i).standard;
  return header;
}

uint32_t register_count_of(const trace_header *header) {
  return nil_slot_of(header) + 1;
}

gh_slot nil_slot_of(const trace_header *header) {
  return (gh_slot)header->settings[SETTING_ROOTS];
}

bool is_free_setting(const trace_header *header, size_t index) {
  return index >= RUN_SETTING_COUNT && !(header->pinned >> index & 1);
}

void trace_assign(trace *to, const trace *from) {
  to->header = from->header;
  GH_ASSIGN(to->ops, from->ops);
}

void trace_free(trace *self) {
  free(self->ops.items);
  *self = (trace){0};
}

uint32_t registers_used(const trace *self) {
  uint32_t used = 0;
  GH_EACH (op, self->ops) {
    op_slots slots = slots_of(op);
    GH_EACH (slot, slots)
      if (**slot < nil_slot_of(&self->header))
        used = GH_MAX(used, **slot + 1);
    if (op->code == GH_OP_FILL_TREE || op->code == GH_OP_FILL_RANDOM)
      used = GH_MAX(used, GH_FIRST_FILLED + (uint32_t)op->number);
  }
  return used;
}

/* Nil and the root sets are numbered after the registers. */
static void renumber(trace *self, gh_slot old_nil, gh_slot new_nil) {
  GH_EACH (op, self->ops) {
    op_slots slots = slots_of(op);
    GH_EACH (slot, slots)
      if (**slot >= old_nil)
        **slot = **slot - old_nil + new_nil;
  }
}

void trace_set(trace *self, size_t index, uint64_t value) {
  if (index == SETTING_ROOTS)
    renumber(self, nil_slot_of(&self->header), (gh_slot)value);
  self->header.settings[index] = value;
}

bool parse_number(const char *text, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
  return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static bool is_named(gh_guess *guess, const char *name) {
  gh_guess_offer(guess, name);
  return strcasecmp(guess->wrong, name) == 0;
}

bool find_fault(const gh_collector *collector, const char *name, uint32_t *fault, gh_error *cause) {
  gh_guess guess = {.wrong = name};
  for (*fault = 0; *fault < collector->faults.count; ++*fault)
    if (is_named(&guess, collector->faults.items[*fault].name))
      return true;
  *fault = GH_NO_FAULT;
  return strcasecmp(name, "none") == 0 ||
         gh_fail_more(cause, "%s has no fault '%s'%s", collector->name, name,
                      gh_guess_hint(&guess));
}

bool find_setting(const gh_collector *collector, const char *name, size_t *index, gh_error *cause) {
  gh_guess guess = {.wrong = name};
  for (*index = 0; *index < setting_count(collector); ++*index)
    if (is_named(&guess, setting_at(collector, *index).name))
      return true;
  return gh_fail_more(cause, "%s has no setting '%s'%s", collector->name, name,
                      gh_guess_hint(&guess));
}

static bool parse_choice(const gh_setting *setting, const char *text, uint64_t *value,
                         gh_error *cause) {
  gh_guess guess = {.wrong = text};
  for (*value = 0; *value <= setting->max; ++*value)
    if (is_named(&guess, setting->choices[*value]))
      return true;
  gh_fail_more(cause, "%s cannot be '%s' here, only", setting->name, text);
  for (uint64_t i = 0; i <= setting->max; i++)
    gh_fail_more(cause, "%s %s", i == 0 ? "" : ",", setting->choices[i]);
  return gh_fail_more(cause, "%s", gh_guess_hint(&guess));
}

bool parse_setting(const gh_setting *setting, const char *text, uint64_t *value, gh_error *cause) {
  if (setting->choices)
    return parse_choice(setting, text, value, cause);
  return (parse_number(text, value) && *value >= setting->min && *value <= setting->max) ||
         gh_fail_more(cause, "%s must be a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                      setting->name, setting->min, setting->max, text);
}
