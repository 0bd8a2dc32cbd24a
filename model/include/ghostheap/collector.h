/* A plugin's table, once it is known to be sound, and what can be worked out from it. */
#ifndef GHOSTHEAP_COLLECTOR_H
#define GHOSTHEAP_COLLECTOR_H

#include <ghostheap/plugin.h>
#include <ghostheap/support.h>

#define GH_PLUGIN_SYMBOL "gh_plugin"
#define GH_MAX_NAME 64
#define GH_MAX_DECLARED 32 /* in any list of a table but its faults, and in a list of frames */
#define GH_MAX_FAULTS 256
#define GH_MAX_FIELDS (UINT32_C(1) << 24)
#define GH_MAX_SET_SLOTS (UINT32_C(1) << 20)

/* Checks a table and copies it in today's layout, with defaults filled in: no layout is NULL, every
 * root set has its capacity and every setting its bounds. Strings stay the plugin's. NULL is an
 * error, whose message starts with `origin`. */
gh_collector *gh_collector_adopt(const gh_collector *table, const char *origin, gh_error *error);
void gh_collector_free(gh_collector *collector);

/* The length of a list that ends with NULL, or is NULL. */
uint32_t gh_count_strings(const char *const *strings);

/* Whether an invariant is one of those that must catch a fault. */
bool gh_fault_declares(const gh_fault *fault, const char *invariant);

/* The numbered fields of an object. */
uint32_t gh_kind_field_count(const gh_kind *kind, uint32_t length);

/* The shortest object of a kind that has two strong pointer fields, and which those are. */
typedef struct gh_links {
  uint32_t length;
  uint32_t fields[2];
} gh_links;

bool gh_find_links(const gh_kind *kind, gh_links *links);

/* With `set` one past the last, the number of slots in all. */
gh_slot gh_first_slot_of(const gh_collector *collector, uint32_t register_count, size_t set);

/* Writes a slot as a trace does: r0, nil or statics.3. */
void gh_print_slot(FILE *out, const gh_collector *collector, uint32_t register_count, gh_slot slot);

#endif
