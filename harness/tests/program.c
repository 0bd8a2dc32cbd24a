#include "program.h"

outcome ghostheap(int status, const char *arguments) {
  int found = shell(text_of(PROGRAM " %s >stdout 2>stderr", arguments));
  outcome result = {contents_of("stdout"), contents_of("stderr")};
  cr_assert_eq(found, status, "ghostheap %s\nexited with %d, not %d:\n%s%s", arguments, found,
               status, result.out, result.err);
  return result;
}

json_t *ghostheap_json(int status, const char *arguments) {
  static GH_VECTOR(json_t *) kept;
  const char *text = ghostheap(status, text_of("%s --json", arguments)).out;
  json_t *value = json_loads(text, 0, NULL);
  cr_assert(value, "not one JSON value:\n%s", text);
  GH_PUSH(kept, value);
  return value;
}

void expect_refusal(const char *arguments, const char *message) {
  expect_part(ghostheap(2, arguments).err, message);
}

const char *string_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  cr_assert(text, "no string '%s' in %s", key, json_dumps(object, 0));
  return text;
}

json_int_t integer_at(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  cr_assert(json_is_integer(value), "no integer '%s' in %s", key, json_dumps(object, 0));
  return json_integer_value(value);
}

size_t count_findings(const json_t *report) {
  const json_t *findings = json_object_get(report, "findings");
  cr_assert(json_is_array(findings));
  return json_array_size(findings);
}

json_t *only_finding(const json_t *report) {
  cr_assert_eq(count_findings(report), 1, "%s", json_dumps(report, 0));
  return json_array_get(json_object_get(report, "findings"), 0);
}

bool declares(const json_t *fault, const char *invariant) {
  const json_t *invariants = json_object_get(fault, "invariants");
  for (size_t i = 0; i < json_array_size(invariants); i++)
    if (strcmp(json_string_value(json_array_get(invariants, i)), invariant) == 0)
      return true;
  return false;
}
