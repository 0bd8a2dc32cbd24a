#include "write.h"

#include "../system/files.h"
#include "syntax.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

static void write_slot(FILE *out, const trace_header *header, gh_slot slot) {
  gh_print_slot(out, header->collector, register_count_of(header), slot);
}

static void write_place(FILE *out, const trace_header *header, gh_place place) {
  write_slot(out, header, place.slot);
  if (place.access == GH_FIELD)
    fprintf(out, ".%" PRIu32, place.index);
  if (place.access == GH_EDGE)
    fprintf(out, ".%s", choice_name(header->collector, PLACE, place.index));
  if (place.access == GH_KEY) {
    fputc('[', out);
    write_slot(out, header, place.index);
    fputc(']', out);
  }
}

static bool is_left_out(const gh_collector *collector, const gh_op *op, char part) {
  return (part == COUNT && op->number == 1) || (part == KIND && op->choice == 0) ||
         (part == LENGTH && collector->kinds.items[op->choice].max_length == 0);
}

static void write_part(FILE *out, const trace_header *header, const gh_op *op, char part) {
  switch (part) {
  case TARGET:
  case SOURCE:
    write_slot(out, header, part == TARGET ? op->target : op->source);
    break;
  case PLACE:
  case DATA_PLACE:
    write_place(out, header, op->place);
    break;
  case NUMBER:
  case COUNT:
  case LENGTH:
    fprintf(out, op->number > UINT32_MAX ? "%#" PRIx64 : "%" PRIu64, op->number);
    break;
  case KIND:
  case OPERATION:
  case ROOT_SET:
  case WEAKNESS:
  case HAZARD:
  case SAFEPOINT:
    fputs(choice_name(header->collector, (enum operand)part, op->choice), out);
    break;
  default:
    fputc(part, out);
  }
}

void write_op(FILE *out, const trace_header *header, const gh_op *op) {
  for (const char *part = op_forms[op->code].pattern; *part; part++)
    if (!is_left_out(header->collector, op, part[*part == ' ']))
      write_part(out, header, op, *part);
}

void write_setting_value(FILE *out, const gh_setting *setting, uint64_t value) {
  if (setting->choices)
    fputs(setting->choices[value], out);
  else
    fprintf(out, "%" PRIu64, value);
}

void write_choices(FILE *out, const trace_header *header, const char *indent) {
  if (header->fault != GH_NO_FAULT)
    fprintf(out, "%sfault %s\n", indent, header->collector->faults.items[header->fault].name);
  for (size_t i = 0; i < setting_count(header->collector); i++) {
    gh_setting setting = setting_at(header->collector, i);
    if (header->settings[i] != setting.standard) {
      fprintf(out, "%sset %s ", indent, setting.name);
      write_setting_value(out, &setting, header->settings[i]);
      fputc('\n', out);
    }
  }
}

char *trace_text(const trace *self) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  fprintf(out, "ghostheap-trace %d\ncollector %s\n", TRACE_VERSION, self->header.collector->name);
  write_choices(out, &self->header, "");
  fputc('\n', out);
  GH_EACH (op, self->ops) {
    write_op(out, &self->header, op);
    fputc('\n', out);
  }
  fclose(out);
  return text;
}

bool save_trace(const trace *self, const char *folder, const char *label, char **path,
                gh_error *error) {
  char *text = trace_text(self);
  char *name = gh_format("%s%s%s-%s-%08x" TRACE_SUFFIX, folder, has_suffix(folder, "/") ? "" : "/",
                         self->header.collector->name, label, XXH32(text, strlen(text), 0));
  bool saved = make_folder(folder, 0777, error) && write_file(name, text, error);
  free(text);
  if (saved)
    *path = name;
  else
    free(name);
  return saved;
}
