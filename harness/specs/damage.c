#include "damage.h"

#include "../system/linux.h"
#include "../trace/read.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = sizeof(uint64_t), NEARBY = 5 * WORD, LONGEST_DELAY = 48 };
enum { TIMEOUT = 250 };   /* damage often leads to a hang, and its traces are short */
enum { VALUE_BITS = 12 }; /* the low bits of CHOICE have no part in choosing the word */
enum { CHOICE, DELAY, TARGET, OWN_SETTINGS };
enum { STATE, TABLES, RECENT, OPENING, LAPSE, OMISSION };

static const gh_setting own_settings[OWN_SETTINGS] = {
    [CHOICE] = {"damage", "which word, and what becomes of it; 0 is none", .max = UINT32_MAX},
    [DELAY] = {"damage-delay", "how many chances inside operations it waits for",
               .max = LONGEST_DELAY},
    [TARGET] = {"damage-kind", "which words it may strike, or which calls", .max = OMISSION,
                .choices = (const char *const[]){"state", "tables", "recent", "opening", "lapse",
                                                 "omission", NULL}},
};

typedef struct range {
  const char *name;
  unsigned char *start;
  size_t size;
  GH_VECTOR(unsigned char) earlier; /* when it was opened or, for RECENT, at the last chance */
} range;

static GH_VECTOR(victim *) victims;

/* A callback is given only its heap, so the rest is here. */
static const victim *current;
static struct {
  const uint64_t *settings;
  gh_host calls; /* the host's own, before some were replaced */
  range ranges[GH_MAX_MEMORIES];
  size_t range_count;
  uint64_t countdown;
  gh_host *host;
} run;

static uint64_t read_word(const unsigned char *bytes, size_t size, size_t offset) {
  uint64_t value = 0;
  memcpy(&value, bytes + offset, GH_MIN(WORD, size - offset));
  return value;
}

static bool has_changed(const range *in, size_t offset) {
  return read_word(in->start, in->size, offset) != read_word(in->earlier.items, in->size, offset);
}

/* A variable is always state. A field that is still nil has not changed, nor has the next free
 * cell, but something just before them has. */
static bool is_target(const range *in, size_t offset) {
  bool is_zero = read_word(in->start, in->size, offset) == 0;
  if (run.settings[TARGET] == RECENT)
    return has_changed(in, offset);
  if (run.settings[TARGET] == OPENING)
    return !is_zero || offset == 0;
  if (in->size <= WORD)
    return run.settings[TARGET] == STATE;
  if (run.settings[TARGET] == TABLES)
    return !is_zero && !has_changed(in, offset);
  for (size_t back = 0; back <= (is_zero ? GH_MIN(offset, NEARBY) : 0); back += WORD)
    if (has_changed(in, offset - back))
      return true;
  return false;
}

typedef struct spot {
  range *in;
  size_t offset;
} spot;

static uint64_t lot_of(uint64_t draw, size_t range_number, size_t offset) {
  dice lots = seeded((uint64_t[]){run.settings[CHOICE] >> (draw == 0 ? VALUE_BITS : 0), draw,
                                  range_number, offset},
                     4);
  return roll(&lots);
}

/* Each word draws its own lot, so the winner stays the same while a trace is shrunk around it. Half
 * of the time the ranges draw first, so that a small one gets its share. */
static spot choose_word(uint64_t draw) {
  bool is_by_range = (run.settings[CHOICE] >> VALUE_BITS) % 2 == 0;
  spot chosen = {0};
  uint64_t best = 0;
  for (size_t i = 0; i < run.range_count; i++) {
    uint64_t high = is_by_range ? lot_of(draw, i, SIZE_MAX) | UINT32_MAX : UINT64_MAX;
    for (size_t offset = 0; high >= best && offset < run.ranges[i].size; offset += WORD) {
      if (!is_target(&run.ranges[i], offset))
        continue;
      uint64_t lot = lot_of(draw, i, offset);
      lot = is_by_range ? high - (uint32_t)lot : lot;
      chosen = lot >= best ? (spot){&run.ranges[i], offset} : chosen;
      best = GH_MAX(best, lot);
    }
  }
  return chosen;
}

/* The next value up or down that some word has, or at which a range starts or ends. */
static uint64_t next_landmark(uint64_t value, bool upwards) {
  uint64_t least = UINT64_MAX; /* the distance, less one */
  for (const range *in = run.ranges; in < run.ranges + run.range_count; in++) {
    for (size_t offset = 0; offset < in->size; offset += WORD) {
      uint64_t marks[] = {read_word(in->start, in->size, offset), (uintptr_t)in->start,
                          (uintptr_t)in->start + in->size};
      for (size_t i = 0; i < GH_COUNT_OF(marks); i++)
        least = GH_MIN(least, (upwards ? marks[i] - value : value - marks[i]) - 1);
    }
  }
  return upwards ? value + least + 1 : value - least - 1;
}

/* The first from `start` on, going round. In a table of tags, that is where an object is. */
static uint32_t find_set_bit(uint64_t value, uint32_t start) {
  uint32_t bit = start;
  while (value != 0 && !(value >> bit & 1))
    bit = (bit + 1) % 64;
  return bit;
}

/* The slips that a collector makes: a bit, one or a few words either way, something else's,
 * or nil. */
static uint64_t spoil(uint64_t value) {
  dice luck = {run.settings[CHOICE]};
  uint64_t near = roll_magnitude(&luck, 1, 8);
  uint32_t way = roll_below(&luck, 12);
  spot other = way == 5 || way == 6 ? choose_word(1) : (spot){0};
  switch (way) {
  case 0:
    return value ^ UINT64_C(1) << roll_below(&luck, 64);
  case 1:
    return value ^ roll_magnitude(&luck, 1, 3)
                       << (find_set_bit(value, roll_below(&luck, 64)) & ~1U);
  case 2:
    return value ^ roll_magnitude(&luck, 1, 3);
  case 3:
    return value + near * WORD;
  case 4:
    return value - near * WORD;
  case 5:
    return other.in ? read_word(other.in->start, other.in->size, other.offset) : 0;
  case 6:
    return other.in ? (uintptr_t)other.in->start + other.offset : 0;
  case 7:
  case 8:
    return next_landmark(value, way == 7);
  case 9:
  case 10:
    return value +
           ((way == 9 ? 1 : UINT64_MAX) << (one_in(&luck, 2) ? 0 : 8 * roll_below(&luck, WORD)));
  default:
    return 0;
  }
}

/* A spec sees no more of a bool than its truth, so that is all that is changed. A recent store may
 * be lost altogether. */
static void strike(void) {
  spot at = choose_word(0);
  wound *made = current->wound;
  if (!at.in || made->is_made)
    return;
  made->before = read_word(at.in->start, at.in->size, at.offset);
  uint64_t spoilt = at.in->size == sizeof(bool) ? made->before ^ 1 : spoil(made->before);
  if (run.settings[TARGET] == RECENT && run.settings[CHOICE] % 3 == 0)
    spoilt = read_word(at.in->earlier.items, at.in->size, at.offset);
  memcpy(at.in->start + at.offset, &spoilt, GH_MIN(WORD, at.in->size - at.offset));
  made->after = read_word(at.in->start, at.in->size, at.offset);
  made->offset = at.offset;
  made->is_made = made->after != made->before;
  snprintf(made->memory, sizeof made->memory, "%s", at.in->name);
}

static void remember_memory(void) {
  for (range *each = run.ranges; each < run.ranges + run.range_count; each++) {
    GH_RESERVE(each->earlier, each->size);
    gh_copy_items(each->earlier.items, each->start, each->size, 1);
  }
}

static bool has_anything_changed(void) {
  for (const range *each = run.ranges; each < run.ranges + run.range_count; each++)
    if (each->size > 0 && memcmp(each->start, each->earlier.items, each->size) != 0)
      return true;
  return false;
}

static void damage(void *heap) {
  (void)heap;
  if (current->is_asleep)
    *current->is_asleep = false;
  uint64_t kind = run.settings[TARGET];
  if (run.settings[CHOICE] == 0 || kind == OPENING)
    return;
  if (kind == RECENT)
    remember_memory();
  if (run.settings[DELAY] == 0 && (kind == STATE || kind == TABLES))
    strike();
  else
    run.countdown = GH_MAX(run.settings[DELAY], 1);
}

/* Whether this call is the LAPSE or the OMISSION. */
static bool is_left_out(uint64_t kind) {
  if (run.countdown == 0 || run.settings[TARGET] != kind || --run.countdown > 0)
    return false;
  *current->wound = (wound){.is_made = true};
  return true;
}

/* Half of the time it collects first, as a collector does that has really run out. */
static bool claims_no_room(void *heap) {
  bool gives_up = is_left_out(LAPSE);
  if (gives_up && run.settings[CHOICE] % 2 == 0)
    current->real->collector->collect(heap);
  return gives_up;
}

static void count_down(void) {
  if (run.countdown == 0 || run.settings[TARGET] >= LAPSE)
    return;
  bool is_recent = run.settings[TARGET] == RECENT;
  if (is_recent && !has_anything_changed())
    return;
  if (--run.countdown == 0)
    strike();
  else if (is_recent)
    remember_memory();
}

/* Damage that comes just after a check is acted on by the collector before the next. */
static void pass_checkpoint(gh_host *host, uint32_t checkpoint) {
  count_down();
  if (!is_left_out(OMISSION))
    run.calls.checkpoint(host, checkpoint);
  count_down();
}

static void begin_tracing(gh_host *host, uintptr_t start, uintptr_t end) {
  if (!is_left_out(OMISSION))
    run.calls.begin_tracing(host, start, end);
}

static void move(gh_host *host, uintptr_t from, uintptr_t to) {
  if (!is_left_out(OMISSION))
    run.calls.move(host, from, to);
}

static void end_tracing(gh_host *host) {
  if (!is_left_out(OMISSION))
    run.calls.end_tracing(host);
}

static void finalize(gh_host *host, gh_node identity) {
  if (!is_left_out(OMISSION))
    run.calls.finalize(host, identity);
}

static bool allocate(void *heap, gh_slot target, uint32_t kind, uint32_t length, gh_node identity) {
  count_down();
  bool has_room = !claims_no_room(heap) &&
                  current->real->collector->allocate(heap, target, kind, length, identity);
  count_down();
  return has_room;
}

static void attach_finalizer(void *heap, gh_slot object, gh_node identity) {
  if (claims_no_room(heap))
    run.host->fail(run.host, GH_NO_ROOM);
  else
    current->real->collector->attach_finalizer(heap, object, identity);
  count_down();
}

static bool step(void *heap) {
  bool has_ended = current->real->collector->step(heap);
  count_down();
  return has_ended;
}

static void collect(void *heap) {
  count_down();
  if (!is_left_out(LAPSE))
    current->real->collector->collect(heap);
  count_down();
}

static void compact(void *heap) {
  count_down();
  if (!is_left_out(LAPSE))
    current->real->collector->compact(heap);
}

static void drain(void *heap) {
  if (!is_left_out(LAPSE))
    current->real->collector->drain(heap);
}

static void load(void *heap, gh_slot target, gh_place place) {
  current->real->collector->load(heap, target, place);
  count_down();
}

static void store(void *heap, gh_place place, gh_slot source) {
  if (place.access == GH_KEY && claims_no_room(heap))
    run.host->fail(run.host, GH_NO_ROOM);
  else
    current->real->collector->store(heap, place, source);
  count_down();
}

static void copy(void *heap, gh_slot target, gh_slot source) {
  current->real->collector->copy(heap, target, source);
  count_down();
}

static void note_export(gh_host *host, const char *name, const void *start, size_t bytes) {
  run.calls.export_memory(host, name, start, bytes);
  range *added = &run.ranges[run.range_count++];
  added->name = name;
  memcpy((void *)&added->start, (const void *)&start, sizeof start);
  added->size = bytes;
}

/* NULL for a real collector. */
static const victim *owner_of(const gh_collector *table) {
  GH_EACH (each, victims)
    if (&(*each)->table == table)
      return *each;
  return NULL;
}

static void *open_heap(gh_host *host) {
  current = owner_of(gh_collector_of(host));
  const gh_collector *real = current->real->collector;
  if (host->export_memory != note_export) {
    run.calls = *host;
    host->export_memory = note_export;
    host->checkpoint = pass_checkpoint;
    host->begin_tracing = begin_tracing;
    host->move = move;
    host->end_tracing = end_tracing;
    host->finalize = finalize;
  }
  run.settings = host->settings + real->settings.count;
  run.range_count = run.countdown = 0;
  run.host = host;
  void *heap = real->open(host);
  if (!heap || run.settings[CHOICE] == 0)
    return heap;
  remember_memory();
  current->wound->is_made = false;
  if (run.settings[TARGET] == OPENING)
    strike();
  return heap;
}

static bool can_be_damaged(const gh_collector *real) {
  return real->depth != GH_DEPTH_GRAPH && real->operations.count < GH_MAX_DECLARED &&
         real->settings.count + OWN_SETTINGS <= GH_MAX_DECLARED;
}

static victim *victim_create(const plugin *real) {
  const gh_collector *table = real->collector;
  victim *self = gh_allocate(1, sizeof *self);
  *self = (victim){real, *real, *table, .wound = share_memory(sizeof(wound))};
  if (!can_be_damaged(table))
    return self;
  gh_copy_items(self->operations, table->operations.items, table->operations.count,
                sizeof(gh_operation));
  self->operations[self->table.operations.count++] = (gh_operation){"damage", damage};
  self->table.operations.items = self->operations;
  gh_copy_items(self->settings, table->settings.items, table->settings.count, sizeof(gh_setting));
  gh_copy_items(self->settings + table->settings.count, own_settings, OWN_SETTINGS,
                sizeof(gh_setting));
  self->table.settings.count += OWN_SETTINGS;
  self->table.settings.items = self->settings;
  self->table.open = open_heap;
  self->table.allocate = allocate;
  self->table.collect = collect;
  self->table.compact = table->compact ? compact : NULL;
  self->table.drain = table->drain ? drain : NULL;
  self->table.step = table->step ? step : NULL;
  self->table.attach_finalizer = table->attach_finalizer ? attach_finalizer : NULL;
  self->table.load = load;
  self->table.store = store;
  self->table.copy = copy;
  self->plugin.collector = &self->table;
  return self;
}

victim *victim_for(const plugin *real) {
  GH_EACH (each, victims)
    if ((*each)->real == real)
      return *each;
  victim *added = victim_create(real);
  GH_PUSH(victims, added);
  return added;
}

static bool can_read(const gh_collector *collector, const gh_source *source) {
  trace read = {0};
  mention expected;
  gh_error ignored;
  bool is_read = read_trace(source, collector, &read, &expected, &ignored);
  trace_free(&read);
  return is_read;
}

const plugin *plugin_to_replay(const plugin *real, const gh_source *source) {
  bool has_damage = can_be_damaged(real->collector) && strstr(source->text, "damage") &&
                    !can_read(real->collector, source);
  return has_damage ? &victim_for(real)->plugin : real;
}

static uint64_t *settings_in(trace_header *header) {
  return header->settings + setting_count(header->collector) - OWN_SETTINGS;
}

/* A few samples are each damaged in many ways. */
static const trace *choose_base(series *self, bool is_filed) {
  enum { DAMAGES_PER_SAMPLE = 16 };
  const trace_list *filed = &self->stock->on_file;
  if (is_filed && filed->count > 0)
    return &filed->items[roll_below(&self->luck, (uint32_t)filed->count)];
  uint32_t choices = (uint32_t)(self->made / DAMAGES_PER_SAMPLE) + 1;
  return sample_of(self->stock, roll_below(&self->luck, choices));
}

static size_t any_place(series *self, const trace *base) {
  return roll_below(&self->luck, (uint32_t)base->ops.count + 1);
}

static void damage_at(series *self, trace *next, const trace *base, size_t place) {
  next->header = base->header;
  next->header.collector = &victim_for(self->stock->subject.plugin)->table;
  next->header.fault = GH_NO_FAULT;
  next->header.pinned |= UINT64_MAX << setting_count(base->header.collector);
  next->header.pinned |= UINT64_C(1) << SETTING_TIMEOUT;
  next->header.settings[SETTING_TIMEOUT] = TIMEOUT;
  settings_in(&next->header)[CHOICE] = 1 + roll_below(&self->luck, UINT32_MAX);
  next->ops.count = 0;
  append_ops(next, base->ops.items, place);
  GH_PUSH(next->ops,
          (gh_op){GH_OP_ACT, .choice = (uint32_t)base->header.collector->operations.count});
  append_ops(next, base->ops.items + place, base->ops.count - place);
}

static void make_damaged(series *self, trace *next) {
  const trace *base = choose_base(self, one_in(&self->luck, 4));
  damage_at(self, next, base, any_place(self, base));
}

/* A trace on file comes to its rare state at the end, so that is where its damage mostly goes. Most
 * clauses are about collections, so half of the samples end with one just after the damage, or with
 * a compaction. */
static void make_any_damage(series *self, trace *next) {
  static const uint8_t kinds[] = {STATE,  STATE,    STATE,    STATE,  STATE,  TABLES,
                                  RECENT, RECENT,   RECENT,   RECENT, RECENT, LAPSE,
                                  LAPSE,  OMISSION, OMISSION, OPENING};
  bool is_filed = !one_in(&self->luck, 3);
  const trace *base = choose_base(self, is_filed);
  size_t place = any_place(self, base);
  if (is_filed && base->ops.count > 0 && !one_in(&self->luck, 4))
    place = base->ops.count - 1;
  damage_at(self, next, base, place);
  uint64_t *settings = settings_in(&next->header);
  settings[TARGET] = kinds[roll_below(&self->luck, GH_COUNT_OF(kinds))];
  if (settings[TARGET] == OPENING)
    next->ops.count = 0;
  if (settings[TARGET] == OPENING || settings[TARGET] == LAPSE)
    return;
  settings[DELAY] = one_in(&self->luck, 4) ? 0 : roll_magnitude(&self->luck, 1, LONGEST_DELAY);
  if (!is_filed && one_in(&self->luck, 2)) {
    bool compacts = next->header.collector->compact && !one_in(&self->luck, 3);
    next->ops.count = ops_through_damage(next);
    GH_PUSH(next->ops, (gh_op){.code = compacts ? GH_OP_COMPACT : GH_OP_COLLECT});
  }
}

void vary_damage(dice *luck, trace *damaged) {
  uint64_t *settings = settings_in(&damaged->header);
  uint64_t redrawn = one_in(luck, 3) ? UINT32_MAX : (1 << VALUE_BITS) - 1;
  settings[CHOICE] = GH_MAX(settings[CHOICE] ^ (roll(luck) & redrawn), 1);
  if (one_in(luck, 6))
    settings[DELAY] = roll_magnitude(luck, 0, LONGEST_DELAY);
}

static series damaged(void (*make)(series *, trace *), stock *from) {
  return (series){make,
                  .stock = from,
                  .ops = can_be_damaged(from->header.collector) ? UINT64_MAX : 0,
                  .fault = GH_NO_FAULT,
                  .luck = {from->seed},
                  .on_file = &from->damaged};
}

series with_damaged_state(stock *from) {
  return damaged(make_damaged, from);
}

series with_any_damage(stock *from) {
  return damaged(make_any_damage, from);
}

size_t ops_through_damage(const trace *damaged) {
  const victim *owner = owner_of(damaged->header.collector);
  for (size_t i = 0; owner && i < damaged->ops.count; i++) {
    const gh_op *op = &damaged->ops.items[i];
    if (op->code == GH_OP_ACT && op->choice == owner->real->collector->operations.count)
      return i + 1;
  }
  return 0;
}
