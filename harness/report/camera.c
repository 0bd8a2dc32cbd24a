#include "camera.h"

#include "json.h"

#include <ghostheap/spec.h>

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* In objects. Liveness is judged in each frame of a small heap, and otherwise in the nearest. */
enum { SMALL_GRAPH = 2048, LIVENESS_EFFORT = 1 << 22 };

static const gh_graph *graph_of(const camera *self) {
  return &gh_checker_state(self->run->checker)->graph;
}

static uint64_t distance(uint64_t a, uint64_t b) {
  return GH_MAX(a, b) - GH_MIN(a, b);
}

static bool is_near(const shot_list *shots, uint64_t number, uint64_t wanted) {
  return distance(number, wanted) <= (number < wanted ? shots->before : shots->after);
}

/* The first run */

static void choose_cast(const camera *self, bool has_failed) {
  clues witness = has_failed ? gather_clues(self->run->checker) : (clues){0};
  cast_around(&self->bearings->cast, self->shots->most_objects, graph_of(self), self->shots->centre,
              &witness);
  clues_free(&witness);
}

static void take_bearings(const camera *self) {
  self->bearings->found = self->now;
  self->bearings->found_moment = self->moment;
}

/* `ends` says that no moment follows in this operation, and `is_last` that none does at all. */
static bool is_wanted(const camera *self, bool ends, bool is_last) {
  step wanted = self->shots->wanted;
  if (wanted.operation == LAST_OPERATION)
    return is_last;
  return wanted.operation == self->now.operation &&
         (wanted.part == 0 ? ends : wanted.part == self->now.part);
}

static void scout(const camera *self, bool has_failed) {
  bearings *known = self->bearings;
  known->latest = self->now;
  known->latest_moment = self->moment;
  known->latest_nodes = graph_of(self)->nodes.count;
  if (is_wanted(self, has_failed, has_failed))
    take_bearings(self);
  bool shows_failure = has_failed && known->found_moment > 0 && self->shots->after > 0 &&
                       is_near(self->shots, self->now.operation, known->found.operation);
  if (known->found_moment == self->moment || shows_failure)
    choose_cast(self, has_failed);
}

/* The second run */

static char *caption_of(const camera *self, gh_notice what, uint32_t detail) {
  const char *checkpoint = "";
  if (what == GH_CALLBACK_CHECKED)
    return gh_format("after %s", detail == GH_ON_OTHER ? "a part" : gh_event_names[detail]);
  if (what == GH_RUN_STOPS && gh_refused_finalizer(self->run->checker) != GH_NO_ABS)
    return caption_of(self, GH_FINALIZER_BEGINS, gh_refused_finalizer(self->run->checker));
  if (what == GH_FINALIZER_BEGINS)
    return gh_format("finalizer of #%" PRIu32, detail);
  if (what == GH_CHECKPOINT_CHECKED)
    checkpoint = self->run->collector->checkpoints.items[detail];
  if (what == GH_RUN_STOPS)
    checkpoint = gh_checker_failure(self->run->checker)->checkpoint;
  return gh_format("%s%s", *checkpoint ? "checkpoint " : "", checkpoint);
}

static json_t *failure_clues(const camera *self) {
  clues witness = gather_clues(self->run->checker);
  json_t *found = clues_json(&witness);
  clues_free(&witness);
  return found;
}

static void shoot(camera *self, gh_notice what, uint32_t detail) {
  size_t nodes = graph_of(self)->nodes.count;
  uint64_t frames_away = distance(self->moment, self->bearings->found_moment);
  if (frames_away > 0 && GH_MIN(nodes, self->shots->most_objects) > LARGEST_FILMED)
    return;
  viewfinder view = {self->run->checker,
                     self->subject,
                     self->register_count,
                     &self->bearings->cast,
                     self->shots->most_fields,
                     self->is_born,
                     !self->is_shut &&
                         (nodes <= SMALL_GRAPH || frames_away <= LIVENESS_EFFORT / nodes)};
  char *caption = caption_of(self, what, detail);
  json_t *frame = json_pack("{sI sI so sb so?}", "operation", (json_int_t)self->now.operation,
                            "part", (json_int_t)self->now.part, "caption", string_json(caption),
                            "stale", gh_sight_lags(view.checker, what, detail), "witness",
                            what == GH_RUN_STOPS ? failure_clues(self) : NULL);
  json_object_update_new(frame, frame_json(&view));
  if (json_dumpf(frame, self->reel, JSON_COMPACT) || fflush(self->reel))
    gh_out_of_memory();
  json_decref(frame);
  free(caption);
  self->is_filmed = true;
}

static void note_birth(const camera *self, gh_node node) {
  const gh_node *member = find_in_cast(&self->bearings->cast, node);
  if (member)
    self->is_born[member - self->bearings->cast.nodes] = true;
}

/* Both */

static void pass_moment(camera *self, gh_notice what, uint32_t detail) {
  self->moment++;
  self->now.part++;
  self->is_filmed = false;
  self->is_at_rest = what == GH_CALLBACK_CHECKED;
  uint64_t wanted = self->bearings->found_moment;
  bool ends_near = what == GH_RUN_STOPS && self->shots->after > 0 &&
                   is_near(self->shots, self->now.operation, self->bearings->found.operation);
  if (!self->reel)
    scout(self, what == GH_RUN_STOPS);
  else if (is_near(self->shots, self->moment, wanted) || ends_near)
    shoot(self, what, detail);
}

/* An operation that does not end with a checked callback gets a moment for its end. */
static void end_operation(camera *self, bool is_last) {
  const bearings *known = self->bearings;
  if (!self->is_at_rest)
    pass_moment(self, GH_OPERATION_BEGINS, 0);
  if (!self->reel && is_wanted(self, true, is_last)) {
    take_bearings(self);
    choose_cast(self, false);
  }
  bool is_in_film = self->moment <= known->found_moment || self->shots->after > 0;
  if (self->reel && !self->is_filmed && is_in_film &&
      is_near(self->shots, self->now.operation, known->found.operation))
    shoot(self, GH_OPERATION_BEGINS, 0);
}

/* The runner may repeat a trace without its shortcuts, and then the film starts over. */
static void open_heap(camera *self) {
  self->is_shut = false;
  free(self->is_born);
  self->is_born = gh_allocate(self->shots->most_objects, sizeof *self->is_born);
  if (self->run->tally->counts[GH_COUNT_OPERATIONS] > 0)
    return;
  self->now = (step){0};
  self->moment = 0;
  if (!self->reel)
    self->bearings->found_moment = 0;
  else if (fseek(self->reel, 0, SEEK_SET) || ftruncate(fileno(self->reel), 0))
    gh_out_of_memory();
}

static void take_note(const recorder *run, gh_notice what, uint32_t detail) {
  camera *self = run->notes->context;
  bool was_evaluating = gh_begin_looking(run->checker);
  self->run = run;
  if (what == GH_CALLBACK_BEGINS && detail == GH_ON_INITIALIZE) {
    open_heap(self);
  } else if (what == GH_CALLBACK_BEGINS && detail == GH_ON_SHUTDOWN) {
    self->is_shut = true;
  } else if (what == GH_NODE_BEGINS && self->reel) {
    note_birth(self, detail);
  } else if (what == GH_OPERATION_BEGINS) {
    end_operation(self, false);
    self->now = (step){self->now.operation + 1, 0};
    self->is_at_rest = false;
  } else if (what == GH_CALLBACK_CHECKED || what == GH_CHECKPOINT_CHECKED ||
             what == GH_FINALIZER_BEGINS || (what == GH_RUN_STOPS && detail == GH_VIOLATED)) {
    pass_moment(self, what, detail);
  }
  gh_end_looking(run->checker, was_evaluating);
}

static void finish(const recorder *run) {
  bool was_evaluating = gh_begin_looking(run->checker);
  end_operation(run->notes->context, true);
  gh_end_looking(run->checker, was_evaluating);
}

recording recording_with(camera *self) {
  return (recording){take_note, finish, self};
}
