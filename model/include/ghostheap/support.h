/* Growable arrays, errors, source files and names: what the model and its callers share. */
#ifndef GHOSTHEAP_SUPPORT_H
#define GHOSTHEAP_SUPPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define GH_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define GH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GH_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GH_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))

/* The program that links the library defines this. Nothing here returns NULL for want of memory. */
_Noreturn void gh_out_of_memory(void);

/* Zeroed. Release it, and the two below, with free. */
void *gh_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *gh_format(const char *format, ...) GH_PRINTF(1, 2) __attribute__((returns_nonnull));
/* A stream into `*text`, which is complete once the stream is closed. */
FILE *gh_open_text(char **text, size_t *length) __attribute__((returns_nonnull));

/* A vector is any struct with `items`, `count` and `capacity`. All zero is empty. */
#define GH_VECTOR(type)                                                                            \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity;                                                                               \
  }

/* `items` points to a vector's pointer. Room that is added is zeroed. */
void gh_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
void gh_copy_items(void *to, const void *from, size_t count, size_t item_size);

#define GH_RESERVE(vector, wanted)                                                                 \
  ((wanted) > (vector).capacity                                                                    \
       ? gh_grow(&(vector).items, &(vector).capacity, wanted, sizeof *(vector).items)              \
       : (void)0)
#define GH_PUSH(vector, ...)                                                                       \
  (GH_RESERVE(vector, (vector).count + 1), (vector).items[(vector).count] = (__VA_ARGS__),         \
   (void)(vector).count++)
#define GH_REMOVE(vector, index)                                                                   \
  memmove((vector).items + (index), (vector).items + (index) + 1,                                  \
          (--(vector).count - (index)) * sizeof *(vector).items)
#define GH_ASSIGN(to, from)                                                                        \
  (GH_RESERVE(to, (from).count), (to).count = (from).count,                                        \
   gh_copy_items((to).items, (from).items, (from).count, sizeof *(to).items))
/* Declares `item` as a pointer to each item of a vector or list in turn. */
#define GH_EACH(item, vector)                                                                      \
  for (__typeof__(*(vector).items) *(item) = (vector).items;                                       \
       (item) && (item) != (vector).items + (vector).count; (item)++)

/* A whole message, ready to print: "file:line:column: error: cause", or "error: cause". */
typedef struct gh_error {
  char message[4096];
} gh_error;

/* These three fill in `error` and return false. */
bool gh_fail(gh_error *error, const char *format, ...) GH_PRINTF(2, 3);
bool gh_fail_more(gh_error *error, const char *format, ...) GH_PRINTF(2, 3);
typedef struct gh_source gh_source;
/* Quotes the line, with a caret under `at`, which points into the source's text. */
bool gh_fail_at(gh_error *error, const gh_source *source, const char *at, const char *format,
                va_list arguments) GH_PRINTF(4, 0);

/* A text file, without byte-order marks or no-break spaces, and with every line ended by '\n'. */
struct gh_source {
  char *path;
  char *text;
};

/* Refuses a file of more than `limit` bytes. */
bool gh_source_read(gh_source *source, const char *path, size_t limit, gh_error *error);
void gh_source_free(gh_source *source);

/* Finds the right name that is nearest to a wrong one. Start with only `wrong` set. */
typedef struct gh_guess {
  const char *wrong;
  char nearest[80];
  size_t distance;
  char hint[104];
} gh_guess;

void gh_guess_offer(gh_guess *guess, const char *name);
/* "; did you mean 'NAME'?", or "" if nothing like it was offered. */
const char *gh_guess_hint(gh_guess *guess);

#endif
