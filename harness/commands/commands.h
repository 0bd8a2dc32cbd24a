/* The commands, and what those that run traces have in common. */
#ifndef HARNESS_COMMANDS_H
#define HARNESS_COMMANDS_H

#include "../search/search.h"
#include "setup.h"

exit_code command_list(const options *given);
exit_code command_check(const options *given);
exit_code command_fuzz(const options *given);
exit_code command_replay(const options *given);
exit_code command_shrink(const options *given);
exit_code command_report(const options *given);
exit_code command_new(const options *given);
exit_code command_doctor(const options *given);
exit_code command_explore(const options *given);
exit_code command_spec_lint(const options *given);
exit_code command_spec_compile(const options *given);
exit_code command_spec_check(const options *given);
exit_code command_spec_diff(const options *given);
exit_code command_spec_mutate(const options *given);
exit_code command_complete(const options *given);
exit_code command_write_man_pages(const options *given);

/* As `search`. */
typedef bool search_engine(const options *given, const search_plan *plan, account *books,
                           gh_error *error);
/* All of `check` but the making of traces. */
exit_code hunt(const options *given, search_engine *engine, double standard_seconds);

/* Runs a trace file in a fresh process and enters that in the account. `*failure` is what it
 * violated, or NULL, and is the caller's. False if the adapter or the spec is unusable. */
bool run_script(const script *given, account *books, finding **failure, gh_error *error);
/* Saves a finding that has no file, prints it unless JSON is wanted, and enters it in `books`. */
void publish(const options *given, account *books, finding *found);
/* Prints the result and closes the account. With a subject, it says what was covered. */
exit_code conclude(const options *given, account *books, const subject *checked);

#endif
