#include "page.h"

#include "layout.h"
#include "members.h"
#include "quoting.h"

#include <stdlib.h>
#include <string.h>

/* The files of page/, which the build joins. The data goes between these two. */
extern const char page_opening[];
extern const char page_ending[];

/* Most objects are as they were in the frame before, so each is written once and then numbered. */
static void share_objects(json_t *frame, const char *heap, json_t *shared, json_t *numbers) {
  json_t *list = json_array();
  EACH_ITEM (object, heap_list(frame, heap, "objects")) {
    char *text = json_dumps(object, JSON_COMPACT);
    if (!text)
      gh_out_of_memory();
    if (!member(numbers, text)) {
      json_object_set_new(numbers, text, json_integer((json_int_t)json_array_size(shared)));
      json_array_append(shared, object);
    }
    json_array_append(list, member(numbers, text));
    free(text);
  }
  json_t *brief = json_copy(member(frame, heap));
  json_object_set_new(brief, "objects", list);
  json_object_del(brief, "memories");
  json_object_set_new(frame, heap, brief);
}

static void add_frames(json_t *data, const film *made) {
  json_t *frames = json_array();
  json_t *shared = json_array();
  json_t *numbers = json_object();
  EACH_ITEM (frame, made->frames) {
    json_t *brief = json_copy(frame);
    share_objects(brief, "concrete", shared, numbers);
    share_objects(brief, "abstract", shared, numbers);
    json_array_append_new(frames, brief);
  }
  json_decref(numbers);
  json_object_update_new(data, json_pack("{so so sI}", "frames", frames, "shared", shared, "wanted",
                                         (json_int_t)made->wanted));
}

static void add_layout(json_t *data, const film *made) {
  gh_error cause;
  json_t *layout = lay_out(made, &cause);
  json_object_set_new(data, "layout", layout ? layout : json_null());
  if (layout)
    return;
  fputs("warning: the abstract graph is drawn as a column. ", stderr);
  put_indented(stderr, "", cause.message);
}

/* Only a '<' could end the element that the data is in. */
static void put_data(FILE *out, const json_t *data) {
  char *text = json_dumps(data, JSON_COMPACT);
  if (!text)
    gh_out_of_memory();
  for (char *rest = text; rest;) {
    put_text(out, strsep(&rest, "<"));
    fputs(rest ? "\\u003c" : "", out);
  }
  free(text);
}

void write_page(FILE *out, const json_t *dossier, const film *made) {
  json_t *data = json_deep_copy(dossier);
  json_object_del(member(data, "finding"), "text");
  add_frames(data, made);
  add_layout(data, made);
  fputs(page_opening, out);
  put_data(out, data);
  fputs(page_ending, out);
  json_decref(data);
}
