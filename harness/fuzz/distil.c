/* afl-showmap says what each input covers, and the one that adds most is taken until none adds any.
 * afl-cmin does much the same, but passes its arguments through a shell. */
#include "distil.h"

#include "../trace/write.h"
#include "afl.h"

#include <stdlib.h>
#include <string.h>

enum { MAP_SIZE = 1 << 16, MOST_MAP_BYTES = 1 << 20 };

typedef struct candidate {
  char *path;
  GH_VECTOR(uint32_t) covers;
} candidate;

typedef GH_VECTOR(candidate) candidates;

static bool write_maps(const char *queue, const char *maps, const options *given, gh_error *error) {
  const char *words[] = {"afl-showmap", "-e", "-q", "-i", queue, "-o", maps, NULL};
  afl_process mapper;
  start_afl(&mapper, words, given);
  while (!has_ended(&mapper))
    pause_briefly();
  bool succeeded = mapper.status == 0 || explain_end(&mapper, words[0], error);
  afl_process_free(&mapper);
  return succeeded;
}

/* A map has the name of its input, and a line PLACE:COUNT for each place that is covered. */
static void read_map(candidates *all, const char *queue, const char *map) {
  gh_error ignored;
  gh_source lines = {0};
  candidate read = {gh_format("%s%s", queue, strrchr(map, '/'))};
  char *next = gh_source_read(&lines, map, MOST_MAP_BYTES, &ignored) ? lines.text : NULL;
  for (; next && *next; next += strcspn(next, "\n"), next += *next == '\n')
    GH_PUSH(read.covers, (uint32_t)(strtoul(next, NULL, 10) % MAP_SIZE));
  GH_PUSH(*all, read);
  gh_source_free(&lines);
}

static bool add_candidates(candidates *all, const char *queue, const options *given,
                           gh_error *error) {
  char *folder = draft_path(queue);
  bool written = write_maps(queue, folder, given, error);
  path_list maps = list_inputs(folder);
  GH_EACH (map, maps)
    read_map(all, queue, *map);
  remove_tree(folder);
  path_list_free(&maps);
  free(folder);
  return written;
}

/* NULL if none adds anything. */
static const candidate *take_best(const candidates *all, bool *covered) {
  const candidate *best = NULL;
  size_t best_gain = 0;
  GH_EACH (next, *all) {
    size_t gain = 0;
    GH_EACH (place, next->covers)
      gain += !covered[*place];
    best = gain > best_gain ? next : best;
    best_gain = GH_MAX(gain, best_gain);
  }
  for (size_t i = 0; best && i < best->covers.count; i++)
    covered[best->covers.items[i]] = true;
  return best;
}

static bool save_as_trace(const char *input, const char *folder, const search_plan *plan,
                          gh_error *error) {
  worker *ran = run_input(plan, input);
  trace kept = {0};
  char *path = NULL;
  copy_performed(&kept, worker_job(ran));
  bool saved = save_trace(&kept, folder, "covers", &path, error);
  free(path);
  trace_free(&kept);
  worker_free(ran);
  return saved;
}

bool distil(const path_list *queues, const options *given, const search_plan *plan, size_t *count,
            gh_error *error) {
  candidates all = {0};
  bool *covered = gh_allocate(MAP_SIZE, sizeof *covered);
  bool done = true;
  GH_EACH (queue, *queues)
    done = done && add_candidates(&all, *queue, given, error);
  *count = 0;
  for (const candidate *best; done && (best = take_best(&all, covered)); ++*count)
    done = save_as_trace(best->path, value_of(given, OPTION_DISTIL), plan, error);
  GH_EACH (item, all) {
    free(item->path);
    free(item->covers.items);
  }
  free(all.items);
  free(covered);
  return done;
}
