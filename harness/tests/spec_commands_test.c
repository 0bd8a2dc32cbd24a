/* Blame, and spec check, diff and mutate. ci/soak-specs has the long runs. */
#include "../system/files.h"
#include "program.h"

SCRATCH_SUITE(spec_commands);

#define BRIEFLY " --seed 1 --jobs 1 --ops 12000"
#define SHIPPED(name) SOURCE_DIR "/specs/" name ".gcspec"

/* Writes a shipped spec with one change. */
static void edit(const char *shipped, const char *copy, const char *script) {
  cr_assert_eq(
      shell(text_of("sed '%s' '%s' >%s && ! cmp -s '%s' %s", script, shipped, copy, shipped, copy)),
      0, "%s changes nothing", script);
}

static const json_t *find_with(const json_t *list, const char *key, const char *part) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *value = json_string_value(json_object_get(json_array_get(list, i), key));
    if (value && strstr(value, part))
      return json_array_get(list, i);
  }
  cr_assert_fail("no %s has '%s' in %s", key, part, json_dumps(list, 0));
  return NULL;
}

static const json_t *finding_with(const json_t *report, const char *key, const char *part) {
  return find_with(json_object_get(report, "findings"), key, part);
}

static void expect_line(const json_t *found, const char *key, const char *file, const char *text) {
  cr_expect_eq(
      shell(text_of("sed -n %dp '%s' | grep -qF '%s'", (int)integer_at(found, key), file, text)), 0,
      "'%s' is not at %s", text, json_dumps(found, 0));
}

Test(spec_commands, a_fault_that_does_harm_is_blamed_with_a_trace_that_shows_it) {
  const json_t *found =
      only_finding(ghostheap_json(1, "check mini-cheney --fault no-forwarding-pointer" BRIEFLY));
  expect_text(string_at(found, "invariant"), "GcInv");
  expect_text(string_at(found, "blame"), "collector");
  const json_t *harm = json_object_get(found, "harm");
  expect_part(string_at(harm, "text"), "set depth graph");
  const json_t *again = only_finding(
      ghostheap_json(1, text_of("replay '%s'", save("harm.trace", string_at(harm, "text")))));
  expect_text(string_at(again, "invariant"), string_at(harm, "invariant"));
  expect_text(string_at(again, "blame"), "collector");
  ghostheap(0, "replay harm.trace --fault none");
}

/* A leak shows only in an object with a finalizer, which the shrunk trace does not need. */
Test(spec_commands, harm_may_need_an_operation_before_the_failure) {
  const json_t *found =
      only_finding(ghostheap_json(1, "check refcount --fault candidate-not-buffered" BRIEFLY));
  cr_expect_null(strstr(string_at(found, "text"), "finalize"));
  expect_text(string_at(found, "blame"), "collector");
  expect_part(string_at(json_object_get(found, "harm"), "text"), "finalize");
}

static const json_t *replay_damage(int status, const char *kind, int delay) {
  return ghostheap_json(
      status, text_of("replay %s",
                      save("damage.trace", text_of("ghostheap-trace 1\ncollector mini-cheney\n"
                                                   "set damage 3\nset damage-kind %s\nset "
                                                   "damage-delay %d\nr0 = new\ndamage\ncollect\n",
                                                   kind, delay))));
}

Test(spec_commands, damage_can_leave_out_a_call_or_lose_a_store) {
  expect_text(string_at(only_finding(replay_damage(1, "omission", 1)), "invariant"),
              "BadGhostCall");
  expect_text(string_at(only_finding(replay_damage(1, "omission", 2)), "invariant"), "GcInv");
  replay_damage(0, "omission", 48);
  expect_text(string_at(only_finding(replay_damage(1, "recent", 1)), "invariant"), "GcInv");
  cr_expect_eq(integer_at(only_finding(replay_damage(1, "opening", 0)), "ops"), 0);
}

Test(spec_commands, list_calls_a_fault_harmful_if_it_is) {
  const json_t *faults =
      json_object_get(json_array_get(ghostheap_json(0, "list mini-cheney"), 0), "faults");
  size_t harmless = 0;
  for (size_t i = 0; i < json_array_size(faults); i++) {
    const json_t *fault = json_array_get(faults, i);
    bool is_harmful = json_is_true(json_object_get(fault, "harmful"));
    const char *check = text_of("check mini-cheney --fault %s" BRIEFLY, string_at(fault, "name"));
    const json_t *found = only_finding(ghostheap_json(1, check));
    ghostheap(is_harmful, text_of("%s --set depth=graph", check));
    expect_text(string_at(found, "blame"), is_harmful ? "collector" : "spec");
    cr_expect(is_harmful || integer_at(json_object_get(found, "harm_search"), "ops") > 10000);
    harmless += !is_harmful;
  }
  cr_expect(harmless > 0 && harmless < json_array_size(faults));
}

Test(spec_commands, a_shipped_spec_is_clean) {
  const json_t *report = ghostheap_json(0, "spec check " SHIPPED("mini-marksweep") BRIEFLY);
  cr_expect_gt(integer_at(report, "ops"), 10000);
  ghostheap(3, "spec check " SHIPPED("mini-marksweep") " --ops 0");
}

Test(spec_commands, too_strong_has_a_trace_that_replays) {
  edit(SHIPPED("mini-cheney"), "mini-cheney.gcspec", "s/o < scan/o <= scan/");
  const json_t *found = only_finding(ghostheap_json(1, "spec check mini-cheney.gcspec" BRIEFLY));
  expect_text(string_at(found, "kind"), "too strong");
  expect_text(string_at(found, "blame"), "spec");
  expect_line(found, "line", "mini-cheney.gcspec", "invariant GcInv");
  expect_part(string_at(found, "witness"), "FieldsMatch(o, r2, r2)");
  expect_part(string_at(found, "replay"), "--spec ./mini-cheney.gcspec");
  cr_expect_leq(integer_at(found, "ops"), 3);
  ghostheap(0, text_of("replay %s", string_at(found, "trace")));
}

Test(spec_commands, too_strong_only_without_ghost_calls) {
  edit(SHIPPED("mini-cheney"), "mini-cheney.gcspec", "$a invariant Known: AllAreKnown");
  const json_t *found = only_finding(ghostheap_json(1, "spec check mini-cheney.gcspec" BRIEFLY));
  expect_text(string_at(found, "kind"), "too strong");
  expect_part(string_at(found, "text"), "set depth memory");
}

Test(spec_commands, too_weak_and_vacuous_are_each_at_their_clause) {
  edit(SHIPPED("mini-cheney"), "mini-cheney.gcspec",
       "s/forwardee(o) == locate(r2, r1.o.) && //; s/toAbs :: forwardee(o) == nil/toAbs :: true/;"
       "s/o > scan/o > free/; s/space .. free by/free .. space by/;"
       "$a invariant Idle during tracing: false");
  const json_t *report = ghostheap_json(1, "spec check mini-cheney.gcspec" BRIEFLY);
  const json_t *late = finding_with(report, "fault", "no-forwarding-pointer");
  expect_part(string_at(late, "message"), "is caught only later");
  expect_text(string_at(late, "invariant"), "GcInv");
  const json_t *damage = finding_with(report, "message", "accepts damage to 'cells'");
  expect_text(string_at(damage, "kind"), "too weak");
  expect_text(string_at(damage, "invariant"), "MutatorInv");
  expect_part(string_at(damage, "text"), "\ndamage\n");
  const char *replay = text_of("replay %s", string_at(damage, "trace"));
  expect_text(string_at(only_finding(ghostheap_json(1, replay)), "text"),
              string_at(damage, "text"));
  const json_t *refusal = only_finding(ghostheap_json(1, text_of("%s --set depth=ghost", replay)));
  expect_text(string_at(refusal, "invariant"), "MutatorInv");
  cr_expect(has_suffix(string_at(refusal, "text"), "\ndamage\n"));
  finding_with(
      ghostheap_json(1, text_of("spec check mini-cheney.gcspec --seed 2 --ops 400 --corpus %s",
                                string_at(damage, "trace"))),
      "message", "accepts damage to 'cells'");
  ghostheap(0, text_of("%s --set damage=0", replay));
  const char *file = "mini-cheney.gcspec";
  expect_line(finding_with(report, "message", "premise"), "line", file, "o > free");
  expect_line(finding_with(report, "message", "always empty"), "line", file, "free .. space");
  expect_line(finding_with(report, "message", "guard"), "clause_line", file, "Idle");
}

/* A plugin of one's own has no shipped spec to go back to, but its faults say what catches them. */
Test(spec_commands, a_plugin_is_held_to_what_its_faults_declare) {
  cr_assert_eq(shell("cp '" BUILD_DIR "'/lib/ghostheap/collectors/mini-marksweep.so ."), 0);
  edit(SHIPPED("mini-marksweep"), "mini-marksweep.gcspec", "s/CELL == end/CELL <= end/");
  const json_t *found = only_finding(ghostheap_json(
      1, "spec check mini-marksweep.gcspec --collector ./mini-marksweep.so --seed 1 --ops 3000"));
  expect_text(string_at(found, "fault"), "fails-without-collecting");
  expect_text(string_at(found, "invariant"), "Allocate");
  cr_expect(json_is_true(json_object_get(found, "escapes")));
}

Test(spec_commands, a_checkpoint_that_is_never_reached_is_vacuous) {
  save("own.gcspec",
       "import mini-cheney\n\ninvariant Tidy at scanned,\n  compacted: scan <= free\n");
  const json_t *found =
      finding_with(ghostheap_json(1, "spec check own.gcspec --collector " PLUGIN_DIR
                                     "/idler.so --seed 1 --ops 2000"),
                   "kind", "vacuous");
  expect_text(string_at(found, "message"), "in Tidy, the checkpoint 'compacted' is never reached");
  cr_expect_eq(integer_at(found, "line"), 4);
  cr_expect_eq(integer_at(found, "clause_line"), 3);
}

Test(spec_commands, every_planted_spec_bug_still_fits_its_spec) {
  json_t *bugs = json_load_file(SOURCE_DIR "/corpus/spec-bugs.json", 0, NULL);
  cr_assert_geq(json_array_size(bugs), 20);
  for (size_t i = 0; i < json_array_size(bugs); i++) {
    const json_t *bug = json_array_get(bugs, i);
    const char *spec = contents_of(text_of(SOURCE_DIR "/specs/%s", string_at(bug, "file")));
    const char *place = strstr(spec, string_at(bug, "from"));
    cr_expect(place && !strstr(place + 1, string_at(bug, "from")), "%s", string_at(bug, "name"));
  }
  json_decref(bugs);
}

/* Only one of the two collectors that import it is ever marking between operations. */
Test(spec_commands, a_shared_clause_is_vacuous_only_if_it_is_so_for_all) {
  edit(SHIPPED("tricolor"), "tricolor.gcspec",
       "$a invariant Headers: forall o in toAbs :: 0 < header(o) <= 3\\n"
       "invariant Some during marking: true\\ninvariant None at marked during !tracing: true");
  const json_t *found =
      only_finding(ghostheap_json(1, "spec check tricolor.gcspec --seed 1 --ops 2000"));
  expect_text(string_at(found, "kind"), "vacuous");
  expect_text(string_at(found, "invariant"), "None");
  expect_part(
      ghostheap(0, "spec check tricolor.gcspec --collector mini-marksweep --seed 1 --ops 2000").out,
      "note: in Some, the guard `marking` is never true");
}

Test(spec_commands, a_folder_stands_for_each_spec_in_it) {
  cr_assert_eq(shell("mkdir own"), 0);
  edit(SHIPPED("mini-marksweep"), "own/mini-marksweep.gcspec",
       "$a invariant Root during tracing: true");
  edit(SHIPPED("mini-incremental"), "own/mini-incremental.gcspec",
       "$a invariant Other at drain: true");
  const json_t *report = ghostheap_json(1, "spec check own --seed 1 --jobs 1 --ops 2000");
  cr_expect_eq(json_array_size(json_object_get(report, "findings")), 2);
  expect_text(string_at(finding_with(report, "invariant", "Root"), "file"),
              "own/mini-marksweep.gcspec");
  expect_text(string_at(finding_with(report, "invariant", "Other"), "file"),
              "own/mini-incremental.gcspec");
  const json_t *tried =
      find_with(json_object_get(report, "collectors"), "collector", "mini-incremental");
  cr_expect_gt(integer_at(tried, "damages"), integer_at(tried, "accepted"));
  save("own/stray.gcspec", "import core\n");
  expect_refusal("spec check own", "no shipped collector imports own/stray.gcspec");
}

Test(spec_commands, a_check_of_nothing_is_no_pass) {
  save("empty.gcspec", "const ONE = 1\n");
  ghostheap(3, "spec check empty.gcspec --collector " PLUGIN_DIR "/toy.so --seed 1 --ops 2000");
}

Test(spec_commands, compile_keeps_the_names_of_the_spec) {
  save("named.gcspec",
       "memory cells\nfunction header(cell: addr): int = cells[cell]\n"
       "invariant Small: forall object in toAbs :: let twice = 2 * header(object) :: twice < 9\n");
  const char *code = ghostheap(0, "spec compile named.gcspec").out;
  expect_part(code, "uint64_t header_2 = gh_read(");
  expect_part(code, "cells_export, object_1, 8);");
  expect_part(code, "uint64_t twice_3 = (2ul * header_2);");
}

Test(spec_commands, diff_says_which_is_stricter) {
  edit(SHIPPED("mini-cheney"), "new.gcspec",
       "s/o < scan/o <= scan/; s/toAbs :: forwardee(o) == nil/toAbs :: true/;"
       "s/LiveCells . CELL/CELL * LiveCells/");
  const json_t *report =
      ghostheap_json(1, "spec diff " SHIPPED("mini-cheney") " new.gcspec" BRIEFLY);
  const json_t *invariants = json_object_get(report, "invariants");
  expect_text(string_at(find_with(invariants, "invariant", "GcInv"), "stricter"), "new");
  expect_text(string_at(find_with(invariants, "invariant", "MutatorInv"), "stricter"), "old");
  const json_t *reworded = find_with(invariants, "invariant", "Allocate");
  cr_expect(json_is_null(json_object_get(reworded, "stricter")));
  cr_expect_gt(integer_at(reworded, "ops"), 1000);
  cr_expect(
      json_is_false(json_object_get(find_with(invariants, "invariant", "ObjInv"), "changed")));
  const char *trace = string_at(finding_with(report, "stricter", "new"), "trace");
  expect_part(string_at(finding_with(report, "stricter", "new"), "replay"), "--spec new.gcspec");
  ghostheap(0, text_of("replay %s", trace));
}

Test(spec_commands, mutate_lists_what_nothing_notices) {
  edit(SHIPPED("mini-marksweep"), "mini-marksweep.gcspec",
       "$a invariant Idle: 0 <= size(toAbs)\\nfunction Unused: int = 7");
  const json_t *report = ghostheap_json(1, "spec mutate mini-marksweep.gcspec" BRIEFLY);
  const json_t *found = only_finding(report);
  expect_text(string_at(found, "invariant"), "Idle");
  expect_text(string_at(found, "change"), "the clause is dropped");
  cr_expect_eq(integer_at(report, "unused"), 1);
  cr_expect_eq(integer_at(report, "noticed"), integer_at(report, "mutants") - 2);
  cr_expect_gt(integer_at(json_object_get(report, "noticed_by"), "damage"), 0);
}

Test(spec_commands, bad_input_is_refused) {
  expect_refusal("spec check absent.gcspec", "absent.gcspec");
  save("stray.gcspec", "import core\n");
  expect_refusal("spec mutate stray.gcspec", "name one with --collector");
  save("cells.gcspec", "import layout\nconst CELL = +\n");
  expect_refusal("spec check cells.gcspec", "cells.gcspec:2:14: error");
  expect_refusal("spec diff stray.gcspec", "needs OLD NEW");
}
