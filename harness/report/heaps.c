#include "heaps.h"

#include "members.h"
#include "quoting.h"

#include <ghostheap/support.h>

#include <stdlib.h>
#include <string.h>

typedef void link_printer(FILE *out, const json_t *link);

static void print_word(FILE *out, const json_t *link) {
  const json_t *target = member(link, "target");
  fputs(member(link, "word") ? text_in(link, "word") : "?", out);
  if (member(target, "node"))
    fprintf(out, " (#%u)", number_in(target, "node"));
  else if (member(target, "was"))
    fprintf(out, " (no object; was #%u)", number_in(target, "was"));
  else if (target)
    fputs(" (no object)", out);
}

static void print_value(FILE *out, const json_t *link) {
  const char *data = text_in(link, "data");
  bool is_zero = strcmp(data, "0") == 0;
  if (member(link, "node"))
    fprintf(out, "#%u%s%s", number_in(link, "node"), is_zero ? "" : " + ", is_zero ? "" : data);
  else
    fputs(is_zero && strcmp(text_in(link, "role"), "data") != 0 ? "nil" : data, out);
  fputs(strcmp(text_in(link, "role"), "weak") == 0 ? " (weak)" : "", out);
}

static void print_links(FILE *out, const char *indent, json_t *links, link_printer *print) {
  EACH_ITEM (link, links) {
    fprintf(out, "  %c %s%s = ", is_set_in(link, "fails") ? '>' : ' ', indent,
            text_in(link, "name"));
    print(out, link);
    fputc('\n', out);
  }
}

static void print_remarks(FILE *out, json_t *words) {
  EACH_ITEM (word, words)
    fprintf(out, ", %s", json_string_value(word));
}

static void print_concrete_object(FILE *out, const json_t *object) {
  char *place = place_name(object);
  fprintf(out, "    #%u at %s", number_in(object, "node"), text_in(object, "address"));
  if (member(object, "memory"))
    fprintf(out, " (%s)", place);
  print_remarks(out, member(object, "regions"));
  if (member(object, "color"))
    fprintf(out, ", %s", text_in(object, "color"));
  fputs(is_set_in(object, "remembered") ? ", remembered" : "", out);
  if (member(object, "forward")) {
    fputs(", forwarded to ", out);
    print_word(out, member(object, "forward"));
  }
  fputs(json_array_size(member(object, "regions")) ? "\n" : ", out of sight\n", out);
  print_links(out, "  ", member(object, "fields"), print_word);
  free(place);
}

static void print_abstract_object(FILE *out, const json_t *object) {
  fprintf(out, "    #%u %s%s%s", number_in(object, "node"), text_in(object, "kind"),
          strcmp(text_in(object, "live"), "garbage") == 0 ? ", garbage" : "",
          is_set_in(object, "freed") ? ", freed" : "");
  print_remarks(out, member(object, "traits"));
  fputc('\n', out);
  print_links(out, "  ", member(object, "fields"), print_value);
}

static void print_both(FILE *out, const json_t *frame) {
  const char *caption = text_in(frame, "caption");
  uint32_t omitted = number_in(member(frame, "concrete"), "omitted");
  fprintf(out, "  Concrete heap at step %s%s%s%s:\n", text_in(frame, "step"), *caption ? ", " : "",
          caption, is_set_in(frame, "stale") ? ", as it was last seen" : "");
  EACH_ITEM (variable, heap_list(frame, "concrete", "variables"))
    fprintf(out, "    var %s = %s\n", text_in(variable, "name"), text_in(variable, "value"));
  print_links(out, "", heap_list(frame, "concrete", "roots"), print_word);
  EACH_ITEM (object, heap_list(frame, "concrete", "objects"))
    print_concrete_object(out, object);
  if (omitted > 0)
    fprintf(out, "    (%u more objects)\n", omitted);
  fputs("\n  Abstract graph:\n", out);
  print_links(out, "", heap_list(frame, "abstract", "roots"), print_value);
  EACH_ITEM (object, heap_list(frame, "abstract", "objects"))
    print_abstract_object(out, object);
}

void print_heaps(FILE *out, const json_t *frame) {
  char *text;
  size_t length;
  FILE *draft = gh_open_text(&text, &length);
  print_both(draft, frame);
  fclose(draft);
  put_text(out, text);
  free(text);
}
