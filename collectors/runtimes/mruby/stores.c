/* The ways to write, which have barriers of their own. A way that does not fit the holder's type is
 * the plain one. */
#include "heap.h"

#include <mruby/array.h>
#include <mruby/hash.h>
#include <mruby/proc.h>
#include <mruby/variable.h>

static mrb_value holder_of(const mruby_heap *heap, const operands *given) {
  return get_root(heap, given->place.slot);
}

/* Writes to an array or an environment as a C extension does. Returns what needs the barrier. */
static struct RBasic *write_directly(mruby_heap *heap, const operands *given) {
  mrb_value holder = holder_of(heap, given);
  if (mrb_proc_p(holder)) {
    *captured(mrb_proc_ptr(holder), given->place.index) = get_root(heap, given->slot);
    return (struct RBasic *)mrb_proc_ptr(holder)->e.env;
  }
  mrb_ary_modify(heap->state, mrb_ary_ptr(holder));
  RARRAY_PTR(holder)[given->place.index] = get_root(heap, given->slot);
  return mrb_basic_ptr(holder);
}

static void set_in_hash(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value hash = holder_of(heap, given);
  mrb_value value = get_root(heap, given->slot);
  if (given->place.access == GH_EDGE)
    mrb_funcall(state, hash, "default=", 1, value);
  else if (mrb_nil_p(value))
    mrb_hash_delete_key(state, hash, get_root(heap, given->place.index));
  else
    mrb_hash_set(state, hash, get_root(heap, given->place.index), value);
}

static void set_plainly(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value holder = holder_of(heap, given);
  mrb_value value = get_root(heap, given->slot);
  if (mrb_array_p(holder)) {
    mrb_ary_set(state, holder, given->place.index, value);
  } else if (mrb_hash_p(holder)) {
    set_in_hash(heap, state, given);
  } else if (mrb_proc_p(holder)) {
    struct RBasic *environment = write_directly(heap, given);
    if (heap->host->fault != NO_WRITE_BARRIER)
      mrb_field_write_barrier_value(state, environment, value);
  } else if (mrb_nil_p(value)) {
    mrb_iv_remove(state, holder, heap->names[given->place.index]);
  } else {
    mrb_iv_set(state, holder, heap->names[given->place.index], value);
  }
}

static void splice(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value value = get_root(heap, given->slot);
  mrb_ary_splice(state, holder_of(heap, given), given->place.index, 1,
                 mrb_ary_new_from_values(state, 1, &value));
}

/* A long array comes to share the storage of its copy. It gives up what it shared before that,
 * since replacing empties it first and could then fail. */
static void replace(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value holder = holder_of(heap, given);
  mrb_value copied = mrb_ary_new_from_values(state, RARRAY_LEN(holder), RARRAY_PTR(holder));
  mrb_ary_set(state, copied, given->place.index, get_root(heap, given->slot));
  mrb_ary_modify(state, mrb_ary_ptr(holder));
  mrb_ary_replace(state, holder, copied);
}

static void merge(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value other = mrb_hash_new(state);
  mrb_hash_set(state, other, get_root(heap, given->place.index), get_root(heap, given->slot));
  mrb_hash_merge(state, holder_of(heap, given), other);
}

static void call_closure(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_value arguments[] = {mrb_fixnum_value(given->place.index), get_root(heap, given->slot)};
  mrb_yield_argv(state, holder_of(heap, given), 2, arguments);
}

static void regray(mruby_heap *heap, mrb_state *state, const operands *given) {
  mrb_write_barrier(state, write_directly(heap, given));
}

static void store_by(void *heap, bool fits, job *way, gh_place place, gh_slot source) {
  perform(heap, fits ? way : set_plainly, &(operands){source, place});
}

void store(void *heap, gh_place place, gh_slot source) {
  store_by(heap, true, set_plainly, place, source);
}

void store_by_splice(void *heap, gh_place place, gh_slot source) {
  store_by(heap, mrb_array_p(get_root(heap, place.slot)), splice, place, source);
}

void store_by_replace(void *heap, gh_place place, gh_slot source) {
  store_by(heap, mrb_array_p(get_root(heap, place.slot)), replace, place, source);
}

void store_by_merge(void *heap, gh_place place, gh_slot source) {
  store_by(heap, !mrb_nil_p(get_root(heap, source)), merge, place, source);
}

void store_by_call(void *heap, gh_place place, gh_slot source) {
  mrb_value holder = get_root(heap, place.slot);
  store_by(heap, mrb_proc_p(holder) && !MRB_PROC_CFUNC_P(mrb_proc_ptr(holder)), call_closure, place,
           source);
}

void store_by_regraying(void *heap, gh_place place, gh_slot source) {
  mrb_value holder = get_root(heap, place.slot);
  store_by(heap, mrb_proc_p(holder) || mrb_array_p(holder), regray, place, source);
}
