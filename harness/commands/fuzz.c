/* A campaign is a sync folder of AFL++, with an instance for each job. What an instance saves as a
 * crash or a hang is run again here, and is then a failure like any that `check` comes upon. */
#include "commands.h"

#include "../fuzz/afl.h"
#include "../fuzz/distil.h"
#include "../fuzz/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { STANDARD_SECONDS = 60, HOST_CHARACTERS = 20 };

static const char *const failure_folders[] = {"crashes", "hangs"};

typedef struct instance {
  char *folder;
  int lock;
  afl_process fuzzer;
  size_t failures_seen[GH_COUNT_OF(failure_folders)];
} instance;

typedef struct campaign {
  const options *given;
  const search_plan *plan;
  account *books;
  char *folder;
  GH_VECTOR(instance) instances;
  bool ended;
} campaign;

static char *campaign_folder(const options *given, const trace_header *header) {
  const char *out = value_of(given, OPTION_OUT);
  bool has_fault = header->fault != GH_NO_FAULT;
  if (value_of(given, OPTION_SYNC))
    return gh_format("%s", value_of(given, OPTION_SYNC));
  return gh_format("%s/afl-%s%s%s", out ? out : STANDARD_OUT, header->collector->name,
                   has_fault ? "-" : "",
                   has_fault ? header->collector->faults.items[header->fault].name : "");
}

/* An instance is named for its machine, with the first number that no running campaign has. */
static bool claim_instance(const campaign *self, instance *claimed, gh_error *error) {
  char host[HOST_CHARACTERS + 1] = "";
  gethostname(host, HOST_CHARACTERS);
  host[strspn(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-")] = '\0';
  for (uint32_t number = 0;; number++) {
    char *path = gh_format("%s/.%s_%" PRIu32 ".lock", self->folder, host, number);
    claimed->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool opened =
        claimed->lock >= 0 || gh_fail(error, "cannot write %s: %s", path, strerror(errno));
    free(path);
    if (!opened)
      return false;
    if (flock(claimed->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
      claimed->folder = gh_format("%s/%s_%" PRIu32, self->folder, host, number);
      return true;
    }
    close(claimed->lock);
  }
}

/* Frees the worker. */
static bool take_failure(campaign *self, worker *ran, gh_error *error) {
  const search_plan *plan = self->plan;
  double seconds = seconds_spent(self->books);

  const job *done = worker_job(ran);
  gh_status status = done->log.status;
  if (status == GH_VIOLATED) {
    finding *sighting = finding_create(plan->subject, done);
    sighting->seconds = seconds;
    self->ended = !plan->on_failure(plan->context, sighting);
  } else if (status == GH_BROKEN) {
    *error = done->log.error;
  }
  worker_free(ran);
  return status != GH_BROKEN;
}

/* Those of an earlier run are taken again, as AFL++ would not save their like a second time. */
static bool take_old_failures(campaign *self, const instance *own, gh_error *error) {
  gh_error ignored;
  path_list files = {0};
  bool usable = true;
  find_files(&files, own->folder, "", &ignored);
  GH_EACH (path, files) {
    const char *inside = *path + strlen(own->folder) + 1;
    for (size_t i = 0; i < GH_COUNT_OF(failure_folders); i++)
      if (strncmp(inside, failure_folders[i], strlen(failure_folders[i])) == 0 &&
          strstr(inside, "/id:"))
        usable = usable && (self->ended || take_failure(self, run_input(self->plan, *path), error));
  }
  path_list_free(&files);
  return usable;
}

static bool add_instance(campaign *self, gh_error *error) {
  instance own = {0};
  if (!claim_instance(self, &own, error))
    return false;
  GH_PUSH(self->instances, own);
  return take_old_failures(self, &own, error);
}

/* A main instance gathers what the others find. Where there is none, one of them stands in. */
static void start_instance(const campaign *self, instance *own, const char *seeds) {
  bool is_main = has_suffix(own->folder, "_0") && !value_of(self->given, OPTION_SYNC);
  char *timeout = gh_format("-t%" PRIu64, self->plan->header.settings[SETTING_TIMEOUT]);
  char *seed = gh_format("-s%" PRIu64, self->books->seed + (uint64_t)(own - self->instances.items));
  const char *words[] = {"afl-fuzz",
                         "-i",
                         seeds,
                         "-o",
                         self->folder,
                         timeout,
                         seed,
                         is_main ? "-M" : "-S",
                         strrchr(own->folder, '/') + 1,
                         NULL};
  start_afl(&own->fuzzer, words, self->given);
  free(seed);
  free(timeout);
}

/* Until its first input has run, the folders may still be those of an earlier run. */
static bool take_new_failures(campaign *self, instance *own, gh_error *error) {
  bool usable = true;
  for (size_t i = 0; i < GH_COUNT_OF(failure_folders) && own->fuzzer.ledger->traces > 0; i++) {
    char *folder = gh_format("%s/%s", own->folder, failure_folders[i]);
    path_list inputs = list_inputs(folder);
    if (own->failures_seen[i] < inputs.count)
      pause_briefly(); /* it may still be being written */
    while (usable && !self->ended && own->failures_seen[i] < inputs.count)
      usable =
          take_failure(self, run_input(self->plan, inputs.items[own->failures_seen[i]++]), error);
    path_list_free(&inputs);
    free(folder);
  }
  return usable;
}

static void take_stock(campaign *self) {
  self->books->traces = 0;
  self->books->tally = (gh_tally){0};
  GH_EACH (own, self->instances)
    add_job(self->books, own->fuzzer.ledger);
}

static bool has_budget_left(const campaign *self) {
  const account *books = self->books;
  return !was_interrupted() && seconds_spent(books) - books->setup_seconds < self->plan->seconds &&
         books->tally.counts[GH_COUNT_OPERATIONS] < self->plan->ops;
}

static bool supervise(campaign *self, gh_error *error) {
  bool usable = true;
  for (bool goes_on = true; goes_on;) {
    goes_on = usable && !self->ended && has_budget_left(self);
    if (goes_on)
      pause_briefly();
    GH_EACH (own, self->instances) {
      bool has_died = goes_on && has_ended(&own->fuzzer) && !was_interrupted();
      if (!goes_on)
        stop_afl(&own->fuzzer);
      usable = usable && take_new_failures(self, own, error) &&
               (!has_died || explain_end(&own->fuzzer, "afl-fuzz", error));
    }
    take_stock(self);
    self->plan->on_progress(self->plan->context);
  }
  return usable;
}

/* How much of the coverage repeats when an input does, by the instance where least of it does. */
static void note_stability(account *books, const instance *own) {
  char *path = gh_format("%s/fuzzer_stats", own->folder);
  gh_error ignored;
  gh_source figures = {0};
  const char *line = gh_source_read(&figures, path, 1 << 20, &ignored)
                         ? strstr(figures.text, "\nstability")
                         : NULL;
  double stability = line ? strtod(line + strcspn(line, "0123456789"), NULL) / 100 : 0;
  if (line && (books->stability == 0 || stability < books->stability))
    books->stability = stability;
  gh_source_free(&figures);
  free(path);
}

static bool run_instances(campaign *self, gh_error *error) {
  char *seeds = gh_format("%s/.seeds", self->folder);
  bool usable = write_seeds(seeds, self->given, self->plan, self->books->seed, error);
  if (usable) {
    self->books->setup_seconds = seconds_spent(self->books);
    GH_EACH (own, self->instances)
      start_instance(self, own, seeds);
    usable = supervise(self, error);
    GH_EACH (own, self->instances) {
      note_stability(self->books, own);
      afl_process_free(&own->fuzzer);
    }
  }
  free(seeds);
  return usable;
}

static bool distil_queues(const campaign *self, gh_error *error) {
  path_list queues = {0};
  size_t count;
  GH_EACH (own, self->instances)
    GH_PUSH(queues, gh_format("%s/queue", own->folder));
  bool done = distil(&queues, self->given, self->plan, &count, error);
  if (done && !value_of(self->given, OPTION_JSON))
    printf("Distilled the queue into %zu traces\n", count);
  path_list_free(&queues);
  return done;
}

static bool run_campaign(const options *given, const search_plan *plan, account *books,
                         gh_error *error) {
  campaign self = {given, plan, books, campaign_folder(given, &plan->header)};
  bool usable = check_fuzzing_is_built(error) && make_folder(self.folder, 0777, error);
  while (usable && self.instances.count < plan->jobs)
    usable = add_instance(&self, error);
  static const recipe empty; /* if even this fails, AFL++ may have nothing to start from */
  usable = usable && (self.ended || take_failure(&self, run_recipe(plan, &empty), error));
  usable = usable && (self.ended || run_instances(&self, error));
  if (usable && !self.ended && !was_interrupted() && value_of(given, OPTION_DISTIL))
    usable = distil_queues(&self, error);
  GH_EACH (own, self.instances) {
    close(own->lock);
    free(own->folder);
  }
  free(self.instances.items);
  free(self.folder);
  return usable;
}

exit_code command_fuzz(const options *given) {
  return hunt(given, run_campaign, STANDARD_SECONDS);
}
