#include "inputs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <xxhash.h>

enum { RANDOM_SEEDS = 8 };

path_list list_inputs(const char *folder) {
  gh_error ignored;
  path_list all = {0};
  path_list inputs = {0};
  find_files(&all, folder, "", &ignored);
  GH_EACH (path, all)
    if (strncmp(strrchr(*path, '/'), "/id:", strlen("/id:")) == 0 &&
        !strstr(*path + strlen(folder), "/."))
      GH_PUSH(inputs, gh_format("%s", *path));
  path_list_free(&all);
  return inputs;
}

worker *run_recipe(const search_plan *plan, const recipe *given) {
  worker *fresh = worker_create(plan->subject, MAX_GENERATED_OPS, false);
  worker_start_batch(fresh, &plan->header, (batch){.quota = UINT64_MAX, .recipe = given});
  while (worker_is_busy(fresh))
    workers_wait(&fresh, 1);
  return fresh;
}

/* A file that has gone reads as empty. */
worker *run_input(const search_plan *plan, const char *path) {
  recipe bytes;
  recipe input;
  FILE *file = fopen(path, "rbe");
  recipe_from_bytes(&input, &bytes, file ? fread(&bytes, 1, sizeof bytes, file) : 0);
  if (file)
    fclose(file);
  return run_recipe(plan, &input);
}

typedef struct sower {
  const char *folder;
  const search_plan *plan;
  seed_judge *judge;
  void *context;
  gh_error *error;
} sower;

static bool write_seed(const sower *self, const recipe *seed, bool may_fail) {
  worker *trial = run_recipe(self->plan, seed);
  gh_status status = worker_job(trial)->log.status;
  if (status == GH_BROKEN || (status == GH_VIOLATED && !may_fail))
    return self->judge(self->context, trial, self->error);
  char *path = gh_format("%s/%08x", self->folder, XXH32(seed, recipe_size(seed), 0));
  bool written = status != GH_HELD || write_bytes(path, seed, recipe_size(seed), self->error);
  worker_free(trial);
  free(path);
  return written;
}

static bool load_corpus(script_list *scripts, const options *given, const search_plan *plan,
                        gh_error *error) {
  char *part = gh_format("corpus/%s", plan->header.collector->name);
  char *shipped = library_path(part);
  bool has_own = value_of(given, OPTION_CORPUS);
  path_list folders = has_own ? given->values[OPTION_CORPUS] : (path_list){&shipped, 1, 1};
  bool loaded = (!has_own && (!plan->subject->plugin->shipped || access(shipped, F_OK) != 0)) ||
                load_scripts(scripts, &folders, given, plan->subject->plugin, error);
  free(shipped);
  free(part);
  return loaded;
}

/* The first has no steps, in case every other fails. */
bool write_seeds(const char *folder, const options *given, const search_plan *plan, uint64_t seed,
                 seed_judge *judge, void *context, gh_error *error) {
  sower self = {folder, plan, judge, context, error};
  script_list scripts = {0};
  dice luck = {seed};
  recipe next;
  recipe_from_bytes(&next, NULL, 0);
  bool written = make_folder(folder, 0777, error) && load_corpus(&scripts, given, plan, error);
  for (size_t i = 0; written && i <= RANDOM_SEEDS; i++) {
    written = write_seed(&self, &next, false);
    invent_recipe(&next, &luck);
  }
  GH_EACH (known, scripts) {
    trace *model = &known->trace;
    if (!written || registers_used(model) > nil_slot_of(&plan->header))
      continue;
    trace_set(model, SETTING_ROOTS, nil_slot_of(&plan->header));
    write_recipe(&next, &model->header, model->ops.items, model->ops.count);
    written = write_seed(&self, &next, known->expected[0] || !value_of(given, OPTION_CORPUS));
  }
  script_list_free(&scripts);
  return written;
}
