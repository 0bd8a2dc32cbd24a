#include "gist.h"

#include "members.h"

#include <ghostheap/support.h>

#include <stdlib.h>
#include <string.h>

enum { SUSPECTS_TOLD = 3 };

static const json_t *node_in(const json_t *frame, const json_t *node) {
  return item_with(heap_list(frame, "abstract", "objects"), "node", node);
}

static const json_t *object_at(const json_t *frame, const json_t *place) {
  return item_with(heap_list(frame, "concrete", "objects"), "address", member(place, "address"));
}

static void put_place(FILE *out, const char *before, const json_t *place) {
  char *name = place_name(place);
  fprintf(out, "%s%s", before, name);
  free(name);
}

static size_t count_copies(const json_t *frame, const json_t *object) {
  size_t count = 0;
  EACH_ITEM (copy, heap_list(frame, "concrete", "objects"))
    count += number_in(copy, "node") == number_in(object, "node");
  return count;
}

/* Between collections, white says nothing about an object. */
static bool has_telling_color(const json_t *frame, const json_t *object) {
  bool is_collecting = is_set_in(frame, "marking") || is_set_in(frame, "tracing");
  return member(object, "color") &&
         (is_collecting || strcmp(text_in(object, "color"), "white") != 0);
}

/* "black #1", or "the to-space copy of #1". */
static void put_object(FILE *out, const json_t *frame, const json_t *object) {
  const char *region = json_string_value(json_array_get(member(object, "regions"), 0));
  if (count_copies(frame, object) > 1 && is_set_in(frame, "tracing") && region)
    fputs(strcmp(region, "r2") == 0 ? "the to-space copy of " : "the from-space original of ", out);
  else if (has_telling_color(frame, object))
    fprintf(out, "%s ", text_in(object, "color"));
  fprintf(out, "#%u", number_in(object, "node"));
}

static void put_content(FILE *out, const json_t *frame, const json_t *link) {
  const json_t *target = member(link, "target");
  const json_t *former = member(target, "was");
  if (!member(link, "word")) {
    fputs("cannot be read", out);
  } else if (!target) {
    fprintf(out, "holds %s", strcmp(text_in(link, "word"), "0") ? text_in(link, "word") : "nil");
  } else if (object_at(frame, target)) {
    fputs("points to ", out);
    put_object(out, frame, object_at(frame, target));
  } else if (member(target, "node")) {
    fprintf(out, "points to #%u", number_in(target, "node"));
  } else if (former) {
    put_place(out, "points to ", target);
    fprintf(out, ", where #%u was before it %s", number_in(target, "was"),
            is_set_in(node_in(frame, former), "freed") ? "was freed" : "moved");
  } else {
    put_place(out, "points to ", target);
    fputs(", where no object is", out);
  }
}

static void put_expectation(FILE *out, const json_t *expected) {
  const char *data = text_in(expected, "data");
  bool is_nil = strcmp(data, "0") == 0 && strcmp(text_in(expected, "role"), "data") != 0;
  if (member(expected, "node"))
    fprintf(out, " The mutator put #%u there.", number_in(expected, "node"));
  else if (expected)
    fprintf(out, " The mutator put %s there.", is_nil ? "nil" : data);
}

static bool tell_of_link(FILE *out, const json_t *frame, const json_t *holder) {
  const json_t *links = holder ? member(holder, "fields") : heap_list(frame, "concrete", "roots");
  const json_t *link = item_with(links, "fails", json_true());
  if (!link)
    return false;
  fprintf(out, "%s%s %s ", ftell(out) > 0 ? " " : "", holder ? "Field" : "Root",
          text_in(link, "name"));
  if (holder) {
    fputs("of ", out);
    put_object(out, frame, holder);
    fputc(' ', out);
  }
  put_content(out, frame, link);
  fputc('.', out);
  links = holder ? member(node_in(frame, member(holder, "node")), "fields")
                 : heap_list(frame, "abstract", "roots");
  if (!is_set_in(link, "agrees"))
    put_expectation(out, item_with(links, "fails", json_true()));
  return true;
}

static const char *standing_of(const json_t *node) {
  bool is_freed = is_set_in(node, "freed");
  if (strcmp(text_in(node, "live"), "must") == 0)
    return is_freed ? "can be reached from a root, yet has been freed"
                    : "can be reached from a root";
  if (is_freed)
    return "has been freed";
  if (!member(node, "live"))
    return "has not been freed";
  return strcmp(text_in(node, "live"), "may") == 0 ? "has no strong path from a root"
                                                   : "is garbage, and has not been freed";
}

static void tell_of_node(FILE *out, const json_t *frame, const json_t *node) {
  fprintf(out, "#%u", number_in(node, "node"));
  EACH_ITEM (trait, member(node, "traits"))
    fprintf(out, "%s%s", trait_index == 0 ? " (" : ", ", json_string_value(trait));
  fprintf(out, "%s %s.", json_array_size(member(node, "traits")) ? ")" : "", standing_of(node));
  size_t copies = count_copies(frame, node);
  if (copies > 1)
    fprintf(out, " It is at %zu addresses.", copies);
  EACH_ITEM (copy, heap_list(frame, "concrete", "objects")) {
    if (number_in(copy, "node") == number_in(node, "node") &&
        json_is_false(member(member(copy, "forward"), "agrees"))) {
      put_place(out, " Its forwarding pointer at ", copy);
      fputc(' ', out);
      put_content(out, frame, member(copy, "forward"));
      fputc('.', out);
    }
  }
}

static void tell(FILE *out, const json_t *frame) {
  uint32_t finalizing = number_in(member(frame, "witness"), "finalizing");
  if (finalizing != 0)
    fprintf(out, "The collector is running the finalizer of #%u.", finalizing);
  if (tell_of_link(out, frame, NULL))
    return;
  EACH_ITEM (object, heap_list(frame, "concrete", "objects"))
    if (tell_of_link(out, frame, object))
      return;
  EACH_ITEM (suspect, member(member(frame, "witness"), "nodes")) {
    if (suspect_index < SUSPECTS_TOLD && node_in(frame, suspect)) {
      fputs(ftell(out) > 0 ? " " : "", out);
      tell_of_node(out, frame, node_in(frame, suspect));
    }
  }
}

char *gist_of(const json_t *frame) {
  char *text;
  size_t length;
  FILE *out = gh_open_text(&text, &length);
  tell(out, frame);
  fclose(out);
  return text;
}
