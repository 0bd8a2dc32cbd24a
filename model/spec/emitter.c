/* Layout, names and notes in the generated C. */
#include "emitter.h"

void gh_put(gh_emitter *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(self->out, format, arguments);
  va_end(arguments);
}

void gh_new_line(gh_emitter *self) {
  gh_put(self, "\n%*s", (int)(2 * self->indent), "");
}

void gh_open_block(gh_emitter *self) {
  gh_put(self, "({");
  self->indent++;
  gh_new_line(self);
}

void gh_close_block(gh_emitter *self) {
  gh_put(self, ";");
  self->indent--;
  gh_new_line(self);
  gh_put(self, "})");
}

size_t gh_add_site(gh_emitter *self, gh_span span) {
  GH_PUSH(self->sites, span);
  return self->sites.count - 1;
}

const char *gh_c_type(gh_type type) {
  if (type == GH_TYPE_REGION)
    return "const gh_region *";
  return type == GH_TYPE_BOOL ? "bool " : "uint64_t ";
}

void gh_emit_local(gh_emitter *self, const gh_local *local) {
  gh_put(self, "v%zu_%s", local->number, local->name ? local->name : "");
}

void gh_want_function(gh_emitter *self, gh_declaration *function, gh_variant variant) {
  if (!(function->variants >> variant & 1))
    GH_PUSH(self->functions, (gh_wanted){function, variant});
  function->variants |= UINT32_C(1) << variant;
}

void gh_emit_function_name(gh_emitter *self, const gh_declaration *function, gh_variant variant) {
  static const char *const prefixes[] = {"", "explain_", "recheck_", "oblige_", "watch_"};
  gh_put(self, "%s%s%zu_%s", prefixes[variant], function->sort == GH_SORT_CLAUSE ? "clause" : "f",
         function->number, function->name);
}

void gh_open_note(gh_emitter *self, gh_note_kind kind, gh_span span, gh_type type) {
  gh_put(self, "gh_leave_note(run, (gh_note){%d, %zu, %d, ", kind, gh_add_site(self, span), type);
}

void gh_emit_variable_note(gh_emitter *self, const gh_local *local) {
  if (!local->name || local->type == GH_TYPE_REGION)
    return;
  gh_open_note(self, GH_NOTE_VARIABLE, local->span, local->type);
  gh_emit_local(self, local);
  gh_put(self, "}); ");
}

size_t gh_emit_note_mark(gh_emitter *self) {
  gh_put(self, "const size_t mark%zu = run->note_count; ", self->temporaries);
  return self->temporaries++;
}
