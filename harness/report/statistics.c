#include "statistics.h"

#include <string.h>

static json_t *count_json(uint64_t count, bool is_known) {
  return is_known ? json_integer((json_int_t)count) : json_null();
}

static json_t *amount_json(amount sum, bool has_objects, bool has_bytes) {
  return json_pack("{so so}", "objects", count_json(sum.objects, has_objects), "bytes",
                   count_json(sum.bytes, has_objects && has_bytes));
}

static json_t *phase_json(amount sum, bool has_objects, bool has_bytes, double seconds) {
  json_t *phase = amount_json(sum, has_objects, has_bytes);
  json_object_set_new(phase, "seconds", seconds > 0 ? json_real(seconds) : json_null());
  return phase;
}

json_t *collections_json(const logbook *notes, const gh_collector *collector) {
  json_t *list = json_array();
  bool has_bytes = collector->object_bytes != NULL;
  for (size_t i = 0; i < GH_MIN(notes->collection_count, MOST_RECORDED); i++) {
    const collection *one = &notes->collections[i];
    json_array_append_new(
        list, json_pack("{sI so so sI sf}", "operation", (json_int_t)one->operation, "marking",
                        phase_json(one->marked, true, has_bytes, one->mark_seconds), "sweeping",
                        phase_json(one->swept, notes->sees_frees,
                                   has_bytes || notes->peak_lent_bytes > 0, one->sweep_seconds),
                        "moved", (json_int_t)one->moved, "seconds",
                        one->mark_seconds + one->sweep_seconds + one->other_seconds));
  }
  return list;
}

static json_t *census_json(const logbook *notes, const gh_collector *collector) {
  json_t *census = json_array();
  bool has_bytes = collector->object_bytes != NULL;
  for (size_t kind = 0; kind < collector->kinds.count; kind++) {
    headcount count = notes->census[kind];
    amount left = {count.allocated.objects - count.freed.objects,
                   count.allocated.bytes - count.freed.bytes};
    if (count.allocated.objects > 0)
      json_array_append_new(
          census, json_pack("{ss so so so}", "kind", collector->kinds.items[kind].name, "allocated",
                            amount_json(count.allocated, true, has_bytes), "freed",
                            amount_json(count.freed, notes->sees_frees, has_bytes), "left",
                            amount_json(left, notes->sees_frees, has_bytes)));
  }
  return census;
}

json_t *statistics_json(const logbook *notes, const gh_collector *collector) {
  json_t *classes = json_array();
  uint64_t pauses = 0;
  for (size_t i = 0; i < PAUSE_CLASSES; i++) {
    pauses += notes->pauses[i];
    if (notes->pauses[i] > 0)
      json_array_append_new(classes, json_pack("{sf sI}", "up_to", (double)(UINT64_C(1) << i) / 1e6,
                                               "count", (json_int_t)notes->pauses[i]));
  }
  return json_pack("{so so sI sI s{sI sf sf so}}", "census", census_json(notes, collector), "peak",
                   amount_json(notes->peak, notes->sees_frees, collector->object_bytes != NULL),
                   "peak_lent_bytes", (json_int_t)notes->peak_lent_bytes, "collections",
                   (json_int_t)notes->collection_count, "pauses", "count", (json_int_t)pauses,
                   "total", notes->total_pause, "longest", notes->longest_pause, "classes",
                   classes);
}

static void print_count(FILE *out, const json_t *object, const char *key) {
  const json_t *count = json_object_get(object, key);
  if (json_is_integer(count))
    fprintf(out, " %10" JSON_INTEGER_FORMAT, json_integer_value(count));
  else
    fprintf(out, " %10s", "-");
}

static void print_microseconds(FILE *out, const json_t *object, const char *key) {
  const json_t *seconds = json_object_get(object, key);
  if (json_is_real(seconds))
    fprintf(out, " %10.1f", json_real_value(seconds) * 1e6);
  else
    fprintf(out, " %10s", "-");
}

static void print_amount(FILE *out, const json_t *object, const char *key) {
  print_count(out, json_object_get(object, key), "objects");
  print_count(out, json_object_get(object, key), "bytes");
}

static void print_heads(FILE *out, const char *heads) {
  for (int length; *heads; heads += length + (heads[length] == '|')) {
    length = (int)strcspn(heads, "|");
    fprintf(out, " %10.*s", length, heads);
  }
  fputc('\n', out);
}

void print_collections(FILE *out, const json_t *collections) {
  print_heads(out, "operation|marked|bytes|us|swept|bytes|us|moved|total us");
  for (size_t i = 0; i < json_array_size(collections); i++) {
    const json_t *one = json_array_get(collections, i);
    print_count(out, one, "operation");
    print_amount(out, one, "marking");
    print_microseconds(out, json_object_get(one, "marking"), "seconds");
    print_amount(out, one, "sweeping");
    print_microseconds(out, json_object_get(one, "sweeping"), "seconds");
    print_count(out, one, "moved");
    print_microseconds(out, one, "seconds");
    fputc('\n', out);
  }
}

static void print_census(FILE *out, const json_t *census) {
  print_heads(out, "allocated|bytes|freed|bytes|left|bytes|kind");
  for (size_t i = 0; i < json_array_size(census); i++) {
    const json_t *kind = json_array_get(census, i);
    print_amount(out, kind, "allocated");
    print_amount(out, kind, "freed");
    print_amount(out, kind, "left");
    fprintf(out, " %10s\n", json_string_value(json_object_get(kind, "kind")));
  }
}

void print_statistics(FILE *out, const json_t *statistics) {
  const json_t *pauses = json_object_get(statistics, "pauses");
  const json_t *classes = json_object_get(pauses, "classes");
  print_census(out, json_object_get(statistics, "census"));
  print_heads(out, "peak|bytes|lent bytes|pauses|total us|longest us");
  print_amount(out, statistics, "peak");
  print_count(out, statistics, "peak_lent_bytes");
  print_count(out, pauses, "count");
  print_microseconds(out, pauses, "total");
  print_microseconds(out, pauses, "longest");
  fputc('\n', out);
  print_heads(out, "up to us|pauses");
  for (size_t i = 0; i < json_array_size(classes); i++) {
    print_microseconds(out, json_array_get(classes, i), "up_to");
    print_count(out, json_array_get(classes, i), "count");
    fputc('\n', out);
  }
}
